# Service account: vertical-pod-autoscaler/deploy in kubernetes/autoscaler.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the Vertical Pod Autoscaler resizes pods in place
  subjects:
    serviceAccounts: [kube-system/vpa-updater]
  guards: [resize]
