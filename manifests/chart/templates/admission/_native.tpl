{{/*
Native mode. However many profiles there are, two policies serve them all: one denies, and one
warns and audits. Each looks up the namespace's profile, once it knows that something has changed.
*/}}
{{- define "stillpod.native" -}}
{{- $enforce := dict "root" . "name" "stillpod-enforce" "actions" (list "deny") }}
{{- $report := dict "root" . "name" "stillpod-report" "actions" (list "warn" "audit") }}
{{- range list $enforce $report }}
  {{- $_ := include "stillpod.native.prepare" . }}
  {{- if .guards }}
    {{- $policy := include "stillpod.native.policy" . }}
    {{- $_ = include "stillpod.size" $policy }}
    {{- $policy }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Adds the profiles and the guards that have one of the policy's actions, and all that they freeze. */}}
{{- define "stillpod.native.prepare" -}}
{{- $profiles := list }}
{{- $used := dict }}
{{- $frozen := dict "labels" list "annotations" list }}
{{- range $profile := .root.profiles }}
  {{- $guards := list }}
  {{- range $.actions }}{{ $guards = concat $guards (get $profile .) }}{{ end }}
  {{- range $guards }}{{ $_ := set $used .name true }}{{ end }}
  {{- if $guards }}
    {{- $profiles = append $profiles $profile }}
    {{- range $kind, $keys := $profile.frozen }}{{ $_ := set $frozen $kind (concat (get $frozen $kind) $keys) }}{{ end }}
  {{- end }}
{{- end }}
{{- $keys := dict "frozen" $frozen "labels" "variables.frozen[0]" "annotations" "variables.frozen[1]" }}
{{- $guards := list }}
{{- range .root.catalog.guards }}
  {{- if hasKey $used .name }}{{ $guards = append $guards (include "stillpod.cel.fillIn" (set $keys "guard" .) | fromJson) }}{{ end }}
{{- end }}
{{- $_ := set (set . "profiles" $profiles) "guards" $guards }}
{{- end }}

{{- define "stillpod.native.policy" -}}
{{- $denies := has "deny" .actions }}
{{- $exemptions := include "stillpod.cel.exemptions" . }}
{{- $names := list }}
{{- $audits := false }}
{{- range .profiles }}
  {{- $names = append $names .name }}
  {{- $audits = or $audits (and (not $denies) .audit) }}
{{- end }}
{{- include "stillpod.header" (dict "root" .root "kind" "ValidatingAdmissionPolicy" "name" .name) }}
spec:
  failurePolicy: {{ ternary "Fail" "Ignore" $denies }}
  matchConstraints:
    resourceRules: {{- include "stillpod.rules" .guards | nindent 4 }}
    {{- include "stillpod.selector" (dict "root" .root "names" $names) | nindent 4 }}
  matchConditions:
  - name: guarded-fields-changed
    expression: |-
      {{- include "stillpod.cel.notKubernetes" .root | nindent 6 }} &&
      {{- include "stillpod.cel.any" (dict "guards" .guards) | nindent 6 }} &&
      !{{ .root.breakGlass }}
  variables:
  - name: profile
    expression: |-
      [namespaceObject.metadata.?labels[?'stillpod.dev/profile'].orValue('')].map(label,
        label in {{ include "stillpod.cel.list" .root.labelValues }} ? label : {{ include "stillpod.cel.quote" .root.policy.defaultProfile }})[0]
  - name: frozen
    expression: {{ include "stillpod.native.frozen" .profiles | include "stillpod.expression" | indent 4 | trim }}
  {{- with $exemptions }}
  - name: exemptions
    expression: {{ include "stillpod.expression" . | indent 4 | trim }}
  {{- end }}
  # Each of these words what the guards with that action have found, and is empty if that is nothing.
  {{- range $action := .actions }}
  {{- if or (ne . "audit") $audits }}
  - name: {{ . }}
    expression: |-
      {{- include "stillpod.native.findings" (dict "profiles" $.profiles "guards" $.guards "action" . "exemptions" (and $exemptions "variables.exemptions")) | nindent 6 }}
  {{- end }}
  {{- end }}
  validations:
  {{- if $denies }}
  - expression: variables.deny == ''
    reason: Forbidden
    message: stillpod refuses this change; make it in the pod's workload, or recreate the pod
    messageExpression: |-
      "stillpod's profile " + variables.profile + " refuses this change." + variables.deny
  {{- else }}
  - expression: variables.warn == ''
    message: stillpod warns of this change; make it in the pod's workload, or recreate the pod
    messageExpression: |-
      "stillpod's profile " + variables.profile + " warns of this change." + variables.warn
  {{- end }}
  {{- if $audits }}
  # A binding for Audit alone would be a third policy for each update to match.
  auditAnnotations:
  - key: audit
    valueExpression: |-
      variables.audit == '' ? '' : "stillpod's profile " + variables.profile + " records this change." + variables.audit
  {{- end }}
{{- include "stillpod.header" (dict "root" .root "kind" "ValidatingAdmissionPolicyBinding" "name" .name) }}
spec:
  policyName: {{ .name }}
  validationActions: {{ ternary "[Deny]" "[Warn, Audit]" $denies }}
{{- end }}

{{/* The profile's frozen labels and annotations, as two regular expressions. */}}
{{- define "stillpod.native.frozen" -}}
{{- range . }}
{{- if or .frozen.labels .frozen.annotations }}
variables.profile == {{ include "stillpod.cel.quote" .name }} ? [{{ include "stillpod.cel.regex" .frozen.labels }}, {{ include "stillpod.cel.regex" .frozen.annotations }}] :
{{- end }}
{{- end }}
['^$', '^$']
{{- end }}

{{/* The API server drops a warning that has a control character, so only printable text is taken from the pod. */}}
{{- define "stillpod.native.finding" -}}
{{ with .guard.changed }}!({{ . }}) ? '' :
{{ end -}}
[{{ include "stillpod.cel.unlifted" . }}].map(keys, size(keys) == 0 ? '' :
  ' Guard {{ .guard.name }}: ' + [string(keys[0])].map(key, {{ .guard.subject | indent 2 | trim }})[0].find('^[ -~]{0,400}') +
  (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
  {{ include "stillpod.cel.quote" (print "; instead: " .guard.remedy ".") }})[0]
{{- end }}

{{/* What the guards with one action have found. It takes profiles, guards, action and exemptions.
A variable for each guard would read better, but the API server sets up every variable three times over. */}}
{{- define "stillpod.native.findings" -}}
{{- $checkUnscheduled := list }}
{{- range .profiles }}{{ if .checksUnscheduled }}{{ $checkUnscheduled = append $checkUnscheduled .name }}{{ end }}{{ end }}
{{- $findings := list }}
{{- range $guard := .guards }}
  {{- $where := list }}
  {{- range $profile := $.profiles }}
    {{- range get $profile $.action }}{{ if eq .name $guard.name }}{{ $where = append $where $profile.name }}{{ end }}{{ end }}
  {{- end }}
  {{- with $where }}
    {{- $runs := include "stillpod.cel.all" (list (print "profile in " (include "stillpod.cel.list" .)) $guard.sign) }}
    {{- $findings = append $findings (printf "// %s\n(!(%s) ? '' :%s)" $guard.name $runs (include "stillpod.native.finding" (dict "guard" $guard "exemptions" $.exemptions) | nindent 2)) }}
  {{- end }}
{{- end -}}
[variables.profile].map(profile, !has(oldObject.spec.nodeName) && !(profile in {{ include "stillpod.cel.list" $checkUnscheduled }}) ? '' :
{{- join " +\n" $findings | default "''" | nindent 2 }})[0]
{{- end }}
