# Service account: the kustomization in ray-project/kuberay, which installs into default.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: KubeRay puts a head pod behind its serving Service
  subjects:
    serviceAccounts: [default/kuberay-operator]
  guards: [labels]
  match: [ray.io/serve]
