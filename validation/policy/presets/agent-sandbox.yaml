# Service account: k8s/controller.yaml in kubernetes-sigs/agent-sandbox.
# A sandbox passes its template's labels on to the pod, so they are not matched.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: agent-sandbox adopts pods
  subjects:
    serviceAccounts: [agent-sandbox-system/agent-sandbox-controller]
  guards: [owners]
  match: [Sandbox, SandboxWarmPool]
- reason: agent-sandbox labels a sandbox's pod
  subjects:
    serviceAccounts: [agent-sandbox-system/agent-sandbox-controller]
  guards: [labels]
