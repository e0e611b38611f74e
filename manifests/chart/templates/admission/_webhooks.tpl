{{/*
Webhook mode. A profile has up to two entries, and an update is sent to at most one of them.
Entries share one configuration, and spill into stillpod-2 and on only when kubectl apply could not hold them.
*/}}
{{- define "stillpod.webhooks" -}}
{{- $entries := list }}
{{- range .profiles }}
  {{- $entry := dict "root" $ "profile" . }}
  {{- if .deny }}{{ $entries = append $entries (include "stillpod.webhooks.enforce" $entry) }}{{ end }}
  {{- if .guards }}{{ $entries = append $entries (include "stillpod.webhooks.report" $entry) }}{{ end }}
{{- end }}
{{- include "stillpod.header" (dict "root" . "kind" "ValidatingWebhookConfiguration" "name" "stillpod") }}
webhooks:{{ if not $entries }} []{{ end }}
{{- $number := 1 }}
{{- $used := 0 }}
{{- range $entries }}
  {{- /* Kustomize adds a caBundle later, of up to two certificates. Leaving out the chart's own keeps the two alike. */}}
  {{- $size := regexReplaceAll `\n *caBundle: .*` . "" | include "stillpod.size" | atoi | add 2000 }}
  {{- $used = add $used $size }}
  {{- if gt $used (include "stillpod.maxSize" . | atoi) }}
    {{- $number = add1 $number }}
    {{- $used = $size }}
    {{- include "stillpod.header" (dict "root" $ "kind" "ValidatingWebhookConfiguration" "name" (print "stillpod-" $number)) }}
webhooks:
  {{- end }}
  {{- . }}
{{- end }}
{{- end }}

{{- define "stillpod.webhooks.enforce" }}
# Exactly the updates that {{ .profile.name }} denies. With no answer, they are refused.
- name: enforce.{{ .profile.name }}.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  {{- include "stillpod.webhooks.call" (dict "root" .root "path" (print "/validate/" .profile.name)) }}
  rules: {{- include "stillpod.rules" .profile.deny | nindent 2 }}
  {{- include "stillpod.selector" (dict "root" .root "names" (list .profile.name)) | nindent 2 }}
  matchConditions:
  - name: denied
    expression: {{ print (include "stillpod.webhooks.judged" .) (include "stillpod.webhooks.denied" .) | include "stillpod.expression" | indent 4 | trim }}
{{- end }}

{{- define "stillpod.webhooks.report" }}
# The other updates that a guard of {{ .profile.name }} fires on, to be warned of or recorded. With no answer, they pass.
- name: {{ .profile.name }}.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  {{- include "stillpod.webhooks.call" (dict "root" .root "path" (print "/validate/" .profile.name)) }}
  rules: {{- include "stillpod.rules" .profile.guards | nindent 2 }}
  {{- include "stillpod.selector" (dict "root" .root "names" (list .profile.name)) | nindent 2 }}
  matchConditions:
  - name: guarded-but-not-denied
    expression: {{ print (include "stillpod.webhooks.judged" .) (include "stillpod.webhooks.reported" .) | include "stillpod.expression" | indent 4 | trim }}
{{- end }}

{{- define "stillpod.webhooks.call" }}
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "{{ .root.namespace }}", name: stillpod, path: {{ .path }}}
    {{- with .root.caBundle }}
    caBundle: {{ . }}
    {{- end }}
{{- end }}

{{/* Each entry has one condition, because the API server evaluates them all, and only && and || stop early. */}}
{{- define "stillpod.webhooks.judged" -}}
{{ include "stillpod.cel.notKubernetes" .root }} &&
{{ if not .profile.checksUnscheduled }}has(oldObject.spec.nodeName) &&
{{ end }}
{{- end }}

{{- define "stillpod.webhooks.reported" -}}
{{ include "stillpod.cel.any" (dict "guards" (concat .profile.warn .profile.audit .profile.deny) "exact" true) }}
{{- if .profile.deny }} &&
// and not denied
!({{ include "stillpod.webhooks.denied" . | nindent 2 }})
{{- end }}
{{- end }}

{{/* Who the caller is comes before any loop, and the exemptions are gone through only if a guard may fire. */}}
{{- define "stillpod.webhooks.denied" -}}
!{{ .root.breakGlass }} &&
{{ with include "stillpod.cel.exemptions" (dict "root" .root "guards" .profile.deny) -}}
{{ include "stillpod.cel.any" (dict "guards" $.profile.deny) }} &&
[{{ . }}].exists(exemptions, {{ include "stillpod.cel.any" (dict "guards" $.profile.deny "exact" true "exemptions" "exemptions") }})
{{- else -}}
{{ include "stillpod.cel.any" (dict "guards" .profile.deny "exact" true) }}
{{- end }}
{{- end }}

{{- define "stillpod.explain" }}
{{- /* Mutators run in order of name, and this one must see their work. */}}
{{- include "stillpod.header" (dict "root" . "kind" "MutatingWebhookConfiguration" "name" "zzz-stillpod-explain") }}
webhooks:
# It never patches or denies. It is a mutating webhook because only that phase sees an update
# before Kubernetes refuses it.
- name: explain.stillpod.dev
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
  timeoutSeconds: 1
  {{- include "stillpod.webhooks.call" (dict "root" . "path" "/explain") }}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/resize, pods/ephemeralcontainers]
  {{- include "stillpod.selector" (dict "root" . "names" (without .labelValues "off")) | nindent 2 }}
  matchConditions:
  # The control plane never edits a spec, so it waits for this call only if a mutator has.
  - name: not-routine-control-plane
    expression: |-
      !({{ .controlPlane | indent 6 | trim }}) ||
      object.spec != oldObject.spec
{{- end }}
