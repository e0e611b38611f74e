{{/*
The files in this directory turn a policy into admission objects. Helm runs them, and so does
"stillpod manifests", which has only "include" and Sprig's plainer functions.

stillpod.admission prints the objects. It takes:
  policy      the effective policy, as "stillpod policy" prints it
  catalog     files/catalog.yaml: what is built in, and all the CEL
  mode        webhook or native
  namespace   stillpod's own
  judgesOwnNamespace  whether that is not excluded, since it is a parent chart's too
  explain     whether to add the webhook for /explain
  labels      more labels for every object
  annotations more annotations for the webhook configurations
  caBundle    for the webhooks, in base64, unless something injects it
*/}}
{{- define "stillpod.admission" -}}
{{- $_ := include "stillpod.prepare" . -}}
{{- if eq .mode "native" }}
{{- include "stillpod.native" . }}
{{- else }}
{{- include "stillpod.webhooks" . }}
{{- if .explain }}{{ include "stillpod.explain" . }}{{ end }}
{{- end }}
{{- include "stillpod.namespaces" . }}
{{- end }}

{{/* stillpod.prepare adds to its argument what the other templates share. */}}
{{- define "stillpod.prepare" -}}
{{- $_ := set . "policy" (include "stillpod.exemptions.compiledOnly" . | fromJson) }}
{{- if or (gt (len .policy.profiles) 100) (gt (len .policy.exemptions) 1000) }}
  {{- fail (printf "the policy is too large: it has %d profiles and %d exemptions, and the limits are 100 and 1000" (len .policy.profiles) (len .policy.exemptions)) }}
{{- end }}
{{- $_ = set . "hash" (include "stillpod.hash" .policy) }}
{{- $_ = set . "excluded" (concat (ternary (list "kube-system") (list "kube-system" .namespace) (not (empty .judgesOwnNamespace))) (.policy.excludedNamespaces | default list) | uniq) }}
{{- $_ = set . "labelValues" (append (keys .policy.profiles) "off" | uniq | sortAlpha) }}
{{- $_ = set . "labelHoles" (dict "LABEL_VALUES" (include "stillpod.cel.list" .labelValues) "DEFAULT_PROFILE" (include "stillpod.cel.quote" .policy.defaultProfile)) }}
{{- $_ = set . "builtin" (include "stillpod.builtinExemptions" . | fromJson | values) }}
{{- $_ = set . "breakGlassGroups" (.policy.breakGlassGroups | default .catalog.exemptions.breakGlass.subjects.groups) }}
{{- $_ = set . "breakGlass" (dict "BREAK_GLASS_GROUPS" (include "stillpod.cel.list" .breakGlassGroups)) }}
{{- $_ = set . "help" (and .policy.help (print " " .policy.help) | default "") }}
{{- $_ = include "stillpod.exemptions.prepare" . }}

{{- /* Each profile that a label can select, with its frozen keys and the guards that can fire, in all and by action. */}}
{{- $profiles := list }}
{{- range $name, $spec := omit .policy.profiles "off" }}
  {{- $profile := dict "name" $name "checksUnscheduled" (eq $spec.unscheduled "check") "frozen" dict "guards" list "deny" list "warn" list "audit" list }}
  {{- range $.catalog.guards }}
    {{- $action := get $spec.guards .name }}
    {{- if and (ne $action "off") (or (not .needsFrozenKeys) $spec.frozen.labels $spec.frozen.annotations) }}
      {{- $_ = set $profile "guards" (append $profile.guards .) }}
      {{- $_ = set $profile $action (append (get $profile $action) .) }}
      {{- if .needsFrozenKeys }}{{ $_ = set $profile "frozen" $spec.frozen }}{{ end }}
    {{- end }}
  {{- end }}
  {{- range $kind := list "labels" "annotations" }}
    {{- $matcher := dict }}
    {{- $where := printf "profiles.%s.frozen.%s" $name $kind }}
    {{- $_ = include "stillpod.cel.matcher" (dict "root" $ "into" $matcher "list" (get $profile.frozen $kind | default list) "steps" $.catalog.limits.frozenSteps "where" $where) }}
    {{- $_ = set $profile $kind (include "stillpod.cel.map" $matcher) }}
  {{- end }}
  {{- $profiles = append $profiles $profile }}
{{- end }}
{{- $_ = set . "profiles" $profiles }}
{{- end }}

{{/* The built-in exemptions by name, as JSON. It takes policy and catalog. */}}
{{- define "stillpod.builtinExemptions" -}}
{{- $builtin := toJson .catalog.exemptions | fromJson }}
{{- with .policy.breakGlassGroups }}{{ $_ := set $builtin.breakGlass.subjects "groups" . }}{{ end }}
{{- toJson $builtin }}
{{- end }}

{{/* The server reports the same hash of its own policy. */}}
{{- define "stillpod.hash" }}{{ toJson . | sha256sum | trunc 16 }}{{ end }}

{{/* stillpod.header starts an object. It takes root, kind, name and any annotations of its own. */}}
{{- define "stillpod.header" }}
---
apiVersion: admissionregistration.k8s.io/v1
kind: {{ .kind }}
metadata:
  name: {{ .name }}
  labels:
    app.kubernetes.io/name: stillpod
    {{- range $key, $value := omit .root.labels "app.kubernetes.io/name" }}
    {{ quote $key }}: {{ quote $value }}
    {{- end }}
  annotations:
    stillpod.dev/policy-hash: "{{ .root.hash }}"
    {{- range $key, $value := .annotations }}
    {{ $key }}: {{ quote $value }}
    {{- end }}
    {{- if hasSuffix "WebhookConfiguration" .kind }}
    admissions.enforcer/disabled: "true" # or AKS narrows the namespaceSelector
    {{- range $key, $value := .root.annotations }}
    {{ quote $key }}: {{ quote $value }}
    {{- end }}
    {{- end }}
{{- end }}

{{/* stillpod.rules selects the updates that some guards can fire on. */}}
{{- define "stillpod.rules" -}}
{{- $resources := list }}
{{- range . }}{{ $resources = concat $resources .resources }}{{ end -}}
- operations: [UPDATE]
  apiGroups: [""]
  apiVersions: [v1]
  resources: [{{ uniq $resources | sortAlpha | join ", " }}]
{{- end }}

{{/* stillpod.selector selects the namespaces that have one of some profiles. It takes root and names. */}}
{{- define "stillpod.selector" -}}
{{- $others := list }}
{{- range .root.labelValues }}{{ if not (has . $.names) }}{{ $others = append $others . }}{{ end }}{{ end -}}
namespaceSelector:
  matchExpressions:
  - {key: kubernetes.io/metadata.name, operator: NotIn, values: {{ include "stillpod.cel.list" .root.excluded }}}
  {{- if has .root.policy.defaultProfile .names }}
  - {key: stillpod.dev/profile, operator: NotIn, values: {{ include "stillpod.cel.list" $others }}}
  {{- else }}
  - {key: stillpod.dev/profile, operator: In, values: {{ include "stillpod.cel.list" .names }}}
  {{- end }}
{{- end }}

{{/*
stillpod.filled prints an expression as a YAML block, unless the API server would refuse to parse
so much. It takes a piece and then dicts of holes, each of which can fill those that the one before left.
*/}}
{{- define "stillpod.filled" -}}
{{- $cel := first . }}
{{- range rest . }}{{ $cel = include "stillpod.cel.fill" (list $cel .) }}{{ end }}
{{- if gt (len $cel) 100000 }}
  {{- fail (printf "the policy is too large: it compiles to an expression of %d characters, and the API server takes 100000; shorten the exemptions or the frozen keys, for instance with patterns" (len $cel)) }}
{{- end -}}
|-{{ trim $cel | nindent 6 }}
{{- end }}

{{/* stillpod.size is an upper bound on the room that some YAML takes in kubectl apply's copy of it. */}}
{{- define "stillpod.size" -}}
{{- $size := len (toJson .) }}
{{- if gt $size (include "stillpod.maxSize" . | atoi) }}
  {{- fail (printf "the policy is too large: it compiles to an object of %d bytes, and kubectl apply takes 256 KiB; merge exemptions, or use patterns in them" $size) }}
{{- end }}
{{- $size }}
{{- end }}

{{/* kubectl apply keeps its copy in an annotation, and an object has 262144 bytes for all of those. */}}
{{- define "stillpod.maxSize" }}240000{{ end }}
