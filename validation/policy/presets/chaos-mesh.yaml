# Service account: the Helm chart in chaos-mesh/chaos-mesh.
# pod-failure swaps each image for a pause image and then back to whatever it was, so images are not matched.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Chaos Mesh fails a pod by swapping its images
  subjects:
    serviceAccounts: [chaos-mesh/chaos-controller-manager]
  guards: [image]
