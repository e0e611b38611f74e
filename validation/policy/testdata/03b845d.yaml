# The keys that release 03b845d added. Later releases must load this file as it is.
apiVersion: stillpod.dev/v1
kind: Policy
help: "Ask in #platform"
breakGlassGroups: [sre]
excludedNamespaces: [infra]
lockLabel: true
profiles:
  protect:
    guards: {readiness: deny, finalizers: audit}
presets:
- {name: strimzi, namespace: messaging}
- {name: patroni, serviceAccounts: ["*/postgres-pod"]}
exemptions:
- reason: by grant
  subjects: {granted: true, serviceAccounts: ["*/release"], ownNamespace: true}
  pods: ["checkout-*"]
  guards: [image]
- reason: for a time
  subjects: {groups: [payments]}
  until: 2099-01-08
