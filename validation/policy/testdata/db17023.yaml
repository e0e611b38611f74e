# Every key that release db17023 had. Later releases must load this file as it is.
apiVersion: stillpod.dev/v1
kind: Policy
profiles:
  protect:
    guards: {labels: deny, debug: off}
  payments:
    extends: protect
    rules: warn
    unscheduled: check
    guards: {resize: audit}
presets: [argo-rollouts, cloudnative-pg, kueue, openkruise, patroni, strimzi, tekton, vault, vertical-pod-autoscaler]
exemptions:
- reason: "every key: with 'quotes' # and a hash"
  subjects:
    users: [ci]
    groups: [ops]
    serviceAccounts: [tools/agent]
    self: true
    ownNode: true
  namespaces: ["db-*"]
  guards: [labels]
  match: [role, "*"]
