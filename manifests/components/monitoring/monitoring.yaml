apiVersion: monitoring.coreos.com/v1
kind: PodMonitor
metadata:
  name: stillpod
  namespace: stillpod
spec:
  jobLabel: app.kubernetes.io/name
  selector:
    matchLabels:
      app.kubernetes.io/name: stillpod
  podMetricsEndpoints:
  - port: metrics
---
apiVersion: monitoring.coreos.com/v1
kind: PrometheusRule
metadata:
  name: stillpod
  namespace: stillpod
spec:
  groups:
  - name: stillpod
    rules:
    - alert: StillpodDown
      expr: absent(up{job="stillpod"} == 1)
      for: 5m
      labels: {severity: critical}
      annotations:
        summary: No replica answers. Changes that a profile denies are refused even for exempt users, and nothing is recorded.
    - alert: StillpodCallsFailing
      expr: |
        sum by (name) (rate(apiserver_admission_webhook_fail_open_count{name=~".+[.]stillpod[.]dev"}[5m])) > 0
        or sum by (name) (rate(apiserver_admission_webhook_rejection_count{name=~".+[.]stillpod[.]dev", error_type="calling_webhook_error"}[5m])) > 0
      for: 10m
      labels: {severity: warning}
      annotations:
        summary: The API server gets no verdict from {{ $labels.name }}. Check the caBundle, the network and stillpod's log.
    - alert: StillpodOlderThanCluster
      expr: sum(increase(stillpod_rule_denials_total[15m])) > 0
      labels: {severity: warning}
      annotations:
        summary: stillpod denied an update that Kubernetes had accepted. Upgrade it, or set the profile's rules to warn.
    - alert: StillpodCertificateExpiring
      expr: min(stillpod_certificate_expiry_timestamp_seconds) - time() < 14 * 86400
      for: 1h
      labels: {severity: warning}
      annotations:
        summary: The serving certificate expires within 14 days, and has not been renewed.
    - alert: StillpodBreakGlassUsed
      expr: sum(increase(stillpod_exemptions_used_total{exemption="break-glass"}[15m])) > 0
      labels: {severity: info}
      annotations:
        summary: Someone in stillpod:break-glass made a guarded change. The decision log says who.
