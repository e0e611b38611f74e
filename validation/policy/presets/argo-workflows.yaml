# Service accounts: manifests/cluster-install in argoproj/argo-workflows, and its Helm chart with the release name argo-workflows.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Argo Workflows labels finished pods
  subjects:
    serviceAccounts: [argo/argo, argo/argo-workflows-workflow-controller]
  guards: [labels]
  match: [workflows.argoproj.io/completed]
