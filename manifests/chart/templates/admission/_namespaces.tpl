{{/* The check on the label that selects a profile, in both modes. */}}
{{- define "stillpod.namespaces" -}}
{{- /* "kubectl stillpod status" reads this, in place of the CEL. */}}
{{- $denies := dict "off" list }}
{{- range $profile := .profiles }}
  {{- $names := list }}
  {{- range .deny }}{{ $names = append $names .name }}{{ end }}
  {{- $_ := set $denies .name $names }}
{{- end }}
{{- $summary := dict "stillpod.dev/profiles" (toJson (dict "default" .policy.defaultProfile "excluded" .excluded "denies" $denies)) }}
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
    expression: |-
      object.metadata.?labels[?'stillpod.dev/profile'] !=
        (oldObject == null ? optional.none() : oldObject.metadata.?labels[?'stillpod.dev/profile']) &&
      !{{ .breakGlass }}
  variables:
  - name: profile
    expression: |-
      object.metadata.?labels[?'stillpod.dev/profile'].orValue({{ include "stillpod.cel.quote" .policy.defaultProfile }})
  validations:
  - expression: |-
      variables.profile in {{ include "stillpod.cel.list" .labelValues }}
    reason: Forbidden # kubectl apply --force would answer Invalid by deleting the namespace.
    message: "stillpod: the label stillpod.dev/profile names no profile; choose from {{ join ", " .labelValues }}"
  {{- if .policy.lockLabel }}
  - expression: authorizer.group('stillpod.dev').resource('profiles').name(variables.profile).check('use').allowed()
    reason: Forbidden
    messageExpression: |-
      'stillpod: the label stillpod.dev/profile is locked; giving a namespace the profile ' + variables.profile +
      ' needs the verb use on profiles.stillpod.dev, for that resource name, in a ClusterRole'
  {{- end }}
{{- include "stillpod.header" (dict "root" . "kind" "ValidatingAdmissionPolicyBinding" "name" "stillpod-namespaces") }}
spec:
  policyName: stillpod-namespaces
  validationActions: [Deny]
{{- end }}
