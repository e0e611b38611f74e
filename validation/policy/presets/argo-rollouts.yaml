# Service account: the cluster role binding in argoproj/argo-rollouts' install manifests.
# Each Rollout names its own label keys, so they are not matched.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Argo Rollouts labels canary, stable, preview and active pods
  subjects:
    serviceAccounts: [argo-rollouts/argo-rollouts]
  guards: [labels]
