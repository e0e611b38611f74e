{{/*
Webhook mode. An entry that moves between objects is in neither for a moment, so the place of one
that enforces follows from its name: protect's and strict's are in stillpod, and any other has an
object of its own. The entries that report follow in stillpod, and spill into stillpod-2 and on
when kubectl apply could not hold them.
*/}}
{{- define "stillpod.webhooks" -}}
{{- $maxSize := include "stillpod.maxSize" . | atoi }}
{{- $entries := list }}
{{- $used := 0 }}
{{- range .profiles }}
  {{- if .deny }}
    {{- $entry := include "stillpod.webhooks.enforce" (dict "root" $ "profile" .) }}
    {{- $used = include "stillpod.webhooks.size" $entry | atoi | add $used }}
    {{- /* Only at the very limit does strict's leave. Its object is then applied first. */}}
    {{- if and (has .name (list "protect" "strict")) (le $used $maxSize) }}{{ $entries = append $entries $entry }}
    {{- else }}
      {{- $used = include "stillpod.webhooks.size" $entry | atoi | sub $used }}
      {{- include "stillpod.webhooks.start" (dict "root" $ "name" (print "stillpod-enforce-" .name)) }}{{ $entry }}
    {{- end }}
  {{- end }}
{{- end }}
{{- range .profiles }}
  {{- if .guards }}{{ $entries = append $entries (include "stillpod.webhooks.report" (dict "root" $ "profile" .)) }}{{ end }}
{{- end }}

{{- include "stillpod.webhooks.start" (dict "root" . "name" "stillpod") }}{{ if not $entries }} []{{ end }}
{{- $number := 1 }}
{{- $used = 0 }}
{{- range $entries }}
  {{- $size := include "stillpod.webhooks.size" . | atoi }}
  {{- $used = add $used $size }}
  {{- if gt $used $maxSize }}
    {{- $number = add1 $number }}
    {{- $used = $size }}
    {{- include "stillpod.webhooks.start" (dict "root" $ "name" (print "stillpod-" $number)) }}
  {{- end }}
  {{- . }}
{{- end }}
{{- end }}

{{- define "stillpod.webhooks.start" }}
{{- include "stillpod.header" (set . "kind" "ValidatingWebhookConfiguration") }}
webhooks:
{{- end }}

{{/* Kustomize adds a caBundle later, of up to two certificates. Leaving out the chart's own keeps the two alike. */}}
{{- define "stillpod.webhooks.size" }}{{ regexReplaceAll `\n *caBundle: .*` . "" | include "stillpod.size" | atoi | add 2000 }}{{ end }}

{{- define "stillpod.webhooks.enforce" }}
# Exactly the updates that {{ .profile.name }} denies. With no answer, they are refused.
- name: enforce.{{ .profile.name }}.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  {{- include "stillpod.webhooks.call" (dict "root" .root "path" (print "/enforce/" .profile.name)) }}
  rules: {{- include "stillpod.rules" .profile.deny | nindent 2 }}
  {{- include "stillpod.selector" (dict "root" .root "names" (list .profile.name)) | nindent 2 }}
  matchConditions:
  - name: denied
    expression: {{ include "stillpod.webhooks.condition" (dict "root" .root "profile" .profile "piece" "enforce" "guards" .profile.deny) }}
{{- end }}

{{- define "stillpod.webhooks.report" }}
# The other updates that a guard of {{ .profile.name }} fires on, to be warned of or recorded. With no answer, they pass.
- name: {{ .profile.name }}.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  {{- include "stillpod.webhooks.call" (dict "root" .root "path" (print "/report/" .profile.name)) }}
  rules: {{- include "stillpod.rules" .profile.guards | nindent 2 }}
  {{- include "stillpod.selector" (dict "root" .root "names" (list .profile.name)) | nindent 2 }}
  matchConditions:
  - name: guarded-but-not-denied
    expression: {{ include "stillpod.webhooks.condition" (dict "root" .root "profile" .profile "piece" "report" "guards" .profile.guards) }}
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

{{/* One of the two pieces of webhook.cel, filled. It takes root, profile, piece and guards. */}}
{{- define "stillpod.webhooks.condition" -}}
{{- $pieces := .root.catalog.pieces }}
{{- $denying := dict "root" .root "guards" .profile.deny }}
{{- $_ := include "stillpod.exemptions.select" $denying }}
{{- $denied := ternary $pieces.deniedUnlessGranted $pieces.deniedUnlessExempt $denying.byGrant }}
{{- include "stillpod.filled" (list (get $pieces .piece)
  (dict
    "CHECKS_UNSCHEDULED" (toJson .profile.checksUnscheduled)
    "MAY_FIRE" (include "stillpod.guards.any" (dict "root" .root "guards" .guards))
    "FOUND" (include "stillpod.guards.found" $denying)
    "DENIED" (ternary $pieces.deniedOutright $denied (empty $denying.exemptions))
    "OTHERS_FIRE" (include "stillpod.guards.any" (dict "root" .root "guards" (concat .profile.warn .profile.audit) "exact" true)))
  (dict "EXEMPTION_LIST" $denying.exemptionList)
  (dict "FROZEN_LABELS" .profile.labels "FROZEN_ANNOTATIONS" .profile.annotations)
  (include "stillpod.guards.freezes" .profile.frozen | fromJson)
  .root.breakGlass) }}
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
  - name: not-routine-control-plane
    expression: {{ include "stillpod.filled" (list .catalog.pieces.explain) }}
{{- end }}
