{{- include "stillpod.defaults" . -}}
# For exemptions with subjects.granted. It is bound to nobody, and aggregated into nothing.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: stillpod-granted
  labels: {{- include "stillpod.labels" . | nindent 4 }}
rules:
- apiGroups: [stillpod.dev]
  resources: [exemptions]
  verbs: [use]
