{{- include "stillpod.defaults" . -}}
{{- $input := dict
  "policy" (include "stillpod.policyJSON" . | fromJson)
  "catalog" (.Files.Get "files/catalog.yaml" | fromYaml)
  "mode" .Values.mode
  "namespace" .Release.Namespace
  "judgesOwnNamespace" (not .Chart.IsRoot)
  "explain" .Values.explain
  "labels" .Values.extraLabels }}
{{- if eq .Values.mode "webhook" }}
  {{- with .Values.certificates }}
    {{- if eq .source "cert-manager" }}
      {{- $_ := set $input "annotations" (dict "cert-manager.io/inject-ca-from" (print $.Release.Namespace "/stillpod-ca")) }}
    {{- else if eq .source "openshift" }}
      {{- $_ := set $input "annotations" (dict "service.beta.openshift.io/inject-cabundle" "true") }}
    {{- else if contains "PRIVATE KEY" .caBundle }}
      {{- fail "certificates.caBundle holds a private key; give only the CA's certificate" }}
    {{- else if contains "-----BEGIN CERTIFICATE-----" .caBundle }}
      {{- $_ := set $input "caBundle" (b64enc .caBundle) }}
    {{- else }}
      {{- fail "certificates.caBundle must be the CA's certificate, in PEM; try --set-file certificates.caBundle=ca.crt" }}
    {{- end }}
  {{- end }}
{{- end }}
{{- $objects := include "stillpod.admission" $input }}
{{- /* A template cannot compress. CEL shrinks to about a tenth, and digests to a half; base64 then adds a third. */}}
{{- $stored := add (div (len $objects) 10) (div (regexFindAll "[0-9a-f]{16,}" $objects -1 | join "" | len) 2) | mul 4 }}
{{- if gt (div $stored 3) 850000 }}
  {{- fail (printf "the policy is too large for Helm, which keeps a release in 1 MiB: each profile repeats the exemptions, and the objects would take about %d bytes of that; use fewer profiles or exemptions, or mode=native" (div $stored 3)) }}
{{- end }}
{{- $objects }}
