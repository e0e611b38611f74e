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
