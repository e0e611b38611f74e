# Service account: vc-<release>, from the chart in loft-sh/vcluster, in the namespace that holds its pods.
# Anyone who may create accounts can make one of that name, so it counts only in its own namespace.
# The syncer relays what its tenants do to their pods, so exempting it exempts them. Owners and finalizers are not relayed.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: vcluster relays its tenants' changes
  subjects:
    serviceAccounts: ["*/vc-*"]
    ownNamespace: true
  guards: [image, identity-labels, labels, tolerations, deadline, debug, resize, readiness]
