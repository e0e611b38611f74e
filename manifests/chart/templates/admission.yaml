{{- $input := dict
  "policy" (include "stillpod.policyJSON" . | fromJson)
  "catalog" (.Files.Get "files/catalog.yaml" | fromYaml)
  "mode" .Values.mode
  "namespace" .Release.Namespace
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
{{- include "stillpod.admission" $input }}
