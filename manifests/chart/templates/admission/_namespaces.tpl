{{/* The check on the label that selects a profile, in both modes. */}}
{{- define "stillpod.namespaces" -}}
{{- /* "kubectl stillpod status" reads this, in place of the CEL. */}}
{{- $denies := dict "off" list }}
{{- range $profile := .profiles }}
  {{- $names := list }}
  {{- range .deny }}{{ $names = append $names .name }}{{ end }}
  {{- $_ := set $denies .name $names }}
{{- end }}
{{- $pieces := .catalog.pieces }}
{{- $summary := dict "stillpod.dev/profiles" (toJson (dict "default" .policy.defaultProfile "excluded" .excluded "denies" $denies "breakGlassGroups" .breakGlassGroups)) }}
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
