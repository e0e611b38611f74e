# Service account: the Helm chart of actions/actions-runner-controller, for its older mode.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the Actions Runner Controller holds a runner's pod until it is unregistered
  subjects:
    serviceAccounts: [actions-runner-system/actions-runner-controller]
  guards: [finalizers]
  match: ["actions.summerwind.dev/*"]
