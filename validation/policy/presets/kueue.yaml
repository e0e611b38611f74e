# Service account: config/default in kubernetes-sigs/kueue.
# On admission Kueue copies a ResourceFlavor's tolerations, whose keys are the operator's choice.
# Labels that an admission check adds need an exemption of their own.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Kueue labels the pods that it queues and admits
  subjects: &manager
    serviceAccounts: [kueue-system/kueue-controller-manager]
  guards: [labels]
  match: ["kueue.x-k8s.io/*"]
- reason: Kueue adds a flavor's tolerations on admission
  subjects: *manager
  guards: [tolerations]
- reason: Kueue holds the pods that it manages
  subjects: *manager
  guards: [finalizers]
  match: [kueue.x-k8s.io/managed]
- reason: Kueue fails a pod that is stuck on an unreachable node
  subjects: *manager
  guards: [readiness]
  match: [phase]
