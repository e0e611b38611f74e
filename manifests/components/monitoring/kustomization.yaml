# Needs the Prometheus Operator.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- monitoring.yaml
- alerts.yaml
configMapGenerator:
- name: stillpod-dashboard
  namespace: stillpod
  files: [stillpod.json=dashboard.json]
  options:
    disableNameSuffixHash: true
    labels: {grafana_dashboard: "1"}
# kube-prometheus-stack ignores both objects unless this is the name of its own Helm release.
patches:
- target: {group: monitoring.coreos.com, name: stillpod}
  patch: |
    apiVersion: monitoring.coreos.com/v1
    kind: any
    metadata:
      name: any
      labels: {release: kube-prometheus-stack}
