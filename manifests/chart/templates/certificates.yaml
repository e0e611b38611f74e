{{- include "stillpod.defaults" . -}}
{{- if and (eq .Values.mode "webhook") (eq .Values.certificates.source "cert-manager") }}
# The API server trusts the CA, so renewing the serving certificate never changes the caBundle.
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "stillpod.metadata" (dict "root" . "name" "stillpod-bootstrap") }}
spec:
  selfSigned: {}
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "stillpod.metadata" (dict "root" . "name" "stillpod-ca") }}
spec:
  isCA: true
  commonName: stillpod CA
  secretName: stillpod-ca
  duration: 87600h # ten years
  renewBefore: 8760h
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Never # A renewed CA still vouches for the serving certificate.
  issuerRef:
    name: stillpod-bootstrap
---
apiVersion: cert-manager.io/v1
kind: Issuer
{{ include "stillpod.metadata" (dict "root" . "name" "stillpod-ca") }}
spec:
  ca:
    secretName: stillpod-ca
---
apiVersion: cert-manager.io/v1
kind: Certificate
{{ include "stillpod.metadata" (dict "root" . "name" "stillpod-tls") }}
spec:
  secretName: {{ .Values.certificates.secretName | quote }}
  dnsNames:
  - stillpod.{{ .Release.Namespace }}.svc
  duration: 2160h # 90 days
  renewBefore: 720h
  usages: [digital signature, server auth]
  privateKey:
    algorithm: ECDSA
    rotationPolicy: Always
  issuerRef:
    name: stillpod-ca
{{- end }}
