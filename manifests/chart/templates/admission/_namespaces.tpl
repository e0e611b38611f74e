{{/* The check on the label that selects a profile, in both modes. */}}
{{- define "stillpod.namespaces" -}}
{{- $pieces := .catalog.pieces }}
{{- $summary := dict "stillpod.dev/profiles" (include "stillpod.summary" .) }}
{{- include "stillpod.header" (dict "root" . "kind" "ValidatingAdmissionPolicy" "name" "stillpod-namespaces" "annotations" $summary) }}
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    # Both subresources can change labels.
    - operations: [CREATE, UPDATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces, namespaces/finalize, namespaces/status]
  matchConditions:
  - name: label-changed
    expression: {{ include "stillpod.filled" (list $pieces.labelChanged .breakGlass) }}
  variables:
  - name: profile
    expression: {{ include "stillpod.filled" (list $pieces.labelProfile .labelHoles) }}
  validations:
  - expression: {{ include "stillpod.filled" (list $pieces.labelIsKnown .labelHoles) }}
    reason: Forbidden # kubectl apply --force would answer Invalid by deleting the namespace.
    message: {{ print "stillpod: the label stillpod.dev/profile names no profile; choose from " (join ", " .labelValues) (and .help "." | default "") .help | include "stillpod.cel.quote" }}
  {{- if .policy.lockLabel }}
  - expression: {{ include "stillpod.filled" (list $pieces.labelIsPermitted) }}
    reason: Forbidden
    messageExpression: {{ include "stillpod.filled" (list $pieces.labelIsLocked (dict "HELP" (print (and .help "." | default "") .help | include "stillpod.cel.quote"))) }}
  {{- end }}
{{- include "stillpod.header" (dict "root" . "kind" "ValidatingAdmissionPolicyBinding" "name" "stillpod-namespaces") }}
spec:
  policyName: stillpod-namespaces
  validationActions: [Deny]
{{- end }}

{{/* "kubectl stillpod status" reads this JSON, in place of the CEL. */}}
{{- define "stillpod.summary" -}}
{{- $denies := dict "off" list }}
{{- $reporting := list }}
{{- range $profile := .profiles }}
  {{- $names := list }}
  {{- range .deny }}{{ $names = append $names .name }}{{ end }}
  {{- $_ := set $denies .name $names }}
  {{- if .guards }}{{ $reporting = append $reporting .name }}{{ end }}
{{- end }}
{{- /* An object has 256 KiB for its annotations, and kubectl apply puts a copy of this one among them. */}}
{{- $room := 80000 }}
{{- $listed := list }}
{{- range .policy.exemptions }}
  {{- $room = toJson . | toJson | len | sub $room }}
  {{- if ge $room 0 }}{{ $listed = append $listed . }}{{ end }}
{{- end }}
{{- toJson (dict "default" .policy.defaultProfile "excluded" .excluded "denies" $denies "reporting" $reporting "breakGlassGroups" .breakGlassGroups
  "exemptions" $listed "unlistedExemptions" (sub (len .policy.exemptions) (len $listed))) }}
{{- end }}
