{{- include "stillpod.defaults" . -}}
{{- if .Values.monitoring.enabled }}
{{- $webhook := eq .Values.mode "webhook" }}
{{- $metadata := include "stillpod.metadata" (dict "root" . "name" "stillpod" "labels" .Values.monitoring.labels) }}
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
{{ $metadata }}
spec:
  groups:
  {{- range (.Files.Get "files/alerts.yaml" | replace "POLICY_HASH" (include "stillpod.compiled" . | fromJson).hash | fromYaml).groups }}
  {{- if or $webhook (eq .name "stillpod-apiserver") }}
  {{- list . | toYaml | nindent 2 }}
  {{- end }}
  {{- end }}
{{- if $webhook }}
---
apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
{{ $metadata }}
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels: {{- include "stillpod.selectorLabels" . | nindent 6 }}
  podMetricsEndpoints:
  - port: metrics
{{- end }}
{{- if .Values.monitoring.dashboard }}
---
apiVersion: v1
kind: ConfigMap
{{ include "stillpod.metadata" (dict "root" . "name" "stillpod-dashboard" "labels" (dict "grafana_dashboard" "1")) }}
data:
  stillpod.json: {{ .Files.Get "files/dashboard.json" | quote }}
{{- end }}
{{- end }}
