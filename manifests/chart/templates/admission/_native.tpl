{{/*
Native mode. However many profiles there are, two policies serve them all: one denies, and one
warns and audits. Each looks up the namespace's profile, once it knows that something has changed.
*/}}
{{- define "stillpod.native" -}}
{{- range $name, $actions := dict "stillpod-enforce" (list "deny") "stillpod-report" (list "warn" "audit") }}
  {{- $policy := dict "root" $ "name" $name "actions" $actions }}
  {{- $_ := include "stillpod.native.prepare" $policy }}
  {{- if $policy.guards }}
    {{- $objects := include "stillpod.native.policy" $policy }}
    {{- $_ = include "stillpod.size" $objects }}
    {{- $objects }}
  {{- end }}
{{- end }}
{{- end }}

{{/* Adds the profiles and the guards that have one of the policy's actions, and what they freeze. */}}
{{- define "stillpod.native.prepare" -}}
{{- $pieces := .root.catalog.pieces }}
{{- $profiles := list }}
{{- $used := dict }}
{{- $matchers := dict }}
{{- $frozen := dict }}
{{- range $profile := .root.profiles }}
  {{- $guards := list }}
  {{- range $.actions }}{{ $guards = concat $guards (get $profile .) }}{{ end }}
  {{- range $guards }}{{ $_ := set $used .name true }}{{ end }}
  {{- if $guards }}
    {{- $profiles = append $profiles $profile }}
    {{- range $kind, $keys := .frozen }}{{ if $keys }}{{ $_ := set $frozen $kind true }}{{ end }}{{ end }}
    {{- if .frozen }}{{ $_ := set $matchers .name (printf "[dyn(%s), dyn(%s)]" .labels .annotations) }}{{ end }}
  {{- end }}
{{- end }}
{{- $guards := list }}
{{- range .root.catalog.guards }}{{ if hasKey $used .name }}{{ $guards = append $guards . }}{{ end }}{{ end }}
{{- $holes := dict "frozen" $frozen "labels" $pieces.nativeFrozenLabels "annotations" $pieces.nativeFrozenAnnotations }}
{{- $_ := set (set . "profiles" $profiles) "guards" $guards }}
{{- $_ = set (set . "matchers" $matchers) "frozenHoles" (include "stillpod.guards.frozenHoles" $holes | fromJson) }}
{{- end }}

{{- define "stillpod.native.policy" -}}
{{- $pieces := .root.catalog.pieces }}
{{- $denies := has "deny" .actions }}
{{- $_ := set . "exemptions" (include "stillpod.exemptions.callers" .) }}
{{- $names := list }}
{{- $audits := false }}
{{- range .profiles }}
  {{- $names = append $names .name }}
  {{- $audits = or $audits (and (not $denies) .audit) }}
{{- end }}
{{- $action := first .actions }}
{{- $verb := ternary "refuses" "warns of" $denies }}
{{- include "stillpod.header" (dict "root" .root "kind" "ValidatingAdmissionPolicy" "name" .name) }}
spec:
  failurePolicy: {{ ternary "Fail" "Ignore" $denies }}
  matchConstraints:
    resourceRules: {{- include "stillpod.rules" .guards | nindent 4 }}
    {{- include "stillpod.selector" (dict "root" .root "names" $names) | nindent 4 }}
  matchConditions:
  - name: guarded-fields-changed
    expression: {{ include "stillpod.filled" (list $pieces.nativeCondition (dict "MAY_FIRE" (include "stillpod.guards.any" .)) .frozenHoles .root.breakGlass) }}
  variables:
  - name: profile
    expression: {{ include "stillpod.filled" (list $pieces.nativeProfile .root.labelHoles) }}
  - name: frozen
    expression: {{ include "stillpod.filled" (list $pieces.nativeFrozen (dict "BY_PROFILE" (include "stillpod.cel.map" .matchers))) }}
  {{- with .exemptions }}
  - name: exemptions
    expression: {{ include "stillpod.filled" (list .) }}
  {{- end }}
  {{- range ternary .actions (list $action) (not (empty $audits)) }}
  - name: {{ . }}
    expression: {{ include "stillpod.native.findings" (dict "policy" $ "action" .) }}
  {{- end }}
  validations:
  - expression: {{ include "stillpod.filled" (list $pieces.nativePasses (dict "FINDINGS" (print "variables." $action))) }}
    reason: Forbidden
    message: stillpod {{ $verb }} this change; make it in the pod's workload, or recreate the pod
    messageExpression: {{ include "stillpod.native.words" (dict "policy" . "piece" $pieces.nativeMessage "action" $action "verb" $verb) }}
  {{- if $audits }}
  # A binding for Audit alone would be a third policy for each update to match.
  auditAnnotations:
  - key: audit
    valueExpression: {{ include "stillpod.native.words" (dict "policy" . "piece" $pieces.nativeRecord "action" "audit" "verb" "records") }}
  {{- end }}
{{- include "stillpod.header" (dict "root" .root "kind" "ValidatingAdmissionPolicyBinding" "name" .name) }}
spec:
  policyName: {{ .name }}
  validationActions: {{ ternary "[Deny]" "[Warn, Audit]" $denies }}
{{- end }}

{{/* The variable for one action. It takes policy and action. */}}
{{- define "stillpod.native.findings" -}}
{{- $pieces := .policy.root.catalog.pieces }}
{{- $checking := list }}
{{- $where := dict }}
{{- range $profile := .policy.profiles }}
  {{- if .checksUnscheduled }}{{ $checking = append $checking .name }}{{ end }}
  {{- range get . $.action }}{{ $_ := set $where .name (append (get $where .name | default list) $profile.name) }}{{ end }}
{{- end }}
{{- $guards := list }}
{{- $runs := dict }}
{{- range $guard := .policy.guards }}
  {{- with get $where .name }}
    {{- $guards = append $guards $guard }}
    {{- $_ := set $runs $guard.name (include "stillpod.cel.fill" (list $pieces.nativeProfileIn (dict "PROFILES" (include "stillpod.cel.list" .)))) }}
  {{- end }}
{{- end }}
{{- include "stillpod.filled" (list $pieces.nativeFindings
  (dict
    "CHECKING_UNSCHEDULED" (include "stillpod.cel.list" $checking)
    "FOUND" (include "stillpod.guards.found" (dict "root" .policy.root "guards" $guards "runs" $runs))
    "LEFT" (ternary $pieces.nativeLeftOutright $pieces.nativeLeftUnlessExempt (empty .policy.exemptions)))
  .policy.frozenHoles) }}
{{- end }}

{{/* What is said of one action's findings. It takes policy, piece, action and verb. */}}
{{- define "stillpod.native.words" -}}
{{- $names := list }}
{{- $remedies := dict }}
{{- $subjects := include "stillpod.cel.quote" "" }}
{{- range .policy.guards }}
  {{- $names = append $names .name }}
  {{- $_ := set $remedies .name (include "stillpod.cel.quote" .remedy) }}
  {{- $holes := dict "GUARD" (include "stillpod.cel.quote" .name) "SUBJECT" .subject "OTHERWISE" (print "\n" $subjects) }}
  {{- $subjects = include "stillpod.cel.fill" (list $.policy.root.catalog.pieces.nativeSubject $holes) }}
{{- end }}
{{- include "stillpod.filled" (list .piece (dict
  "FINDINGS" (print "variables." .action) "VERB" (include "stillpod.cel.quote" .verb)
  "GUARDS" (include "stillpod.cel.list" $names) "SUBJECTS" $subjects "REMEDIES" (include "stillpod.cel.map" $remedies))) }}
{{- end }}
