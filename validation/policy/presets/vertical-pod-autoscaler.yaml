# Service accounts: vertical-pod-autoscaler/deploy in kubernetes/autoscaler, and its Helm chart under any
# release name. The chart can go in any namespace, but only kube-system is out of every tenant's reach.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the Vertical Pod Autoscaler resizes pods in place
  subjects:
    serviceAccounts: [kube-system/vpa-updater, kube-system/vertical-pod-autoscaler-updater, "kube-system/*-vertical-pod-autoscaler-updater"]
  guards: [resize]
