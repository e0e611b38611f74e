# Service account: config/controller.yaml in tektoncd/pipeline.
# The image that stops a sidecar is a controller flag, and mirrors rename it, so it is not matched.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Tekton stops sidecars by swapping their image
  subjects:
    serviceAccounts: [tekton-pipelines/tekton-pipelines-controller]
  guards: [image]
