# An example of a fleet's policy. policy_test.yaml has its tests.
apiVersion: stillpod.dev/v1
kind: Policy
defaultProfile: protect
help: "Ask in #platform, or see https://wiki.example.com/pods"
breakGlassGroups: [sre-break-glass]
profiles:
  protect:
    frozen: {labels: [app]}
presets: [{name: patroni, namespace: db}]
exemptions:
- reason: the release job pins images by digest
  subjects: {serviceAccounts: [ci/release]}
  guards: [image]
  match: ["example.com/*@sha256:*"]
- reason: the payments team patches its checkout pods until they have a rollout
  subjects: {groups: [payments]}
  namespaces: [shop]
  pods: ["checkout-*"]
  guards: [image]
  until: 2099-01-08
- reason: granted by the namespace's own admins
  subjects: {granted: true}
  guards: [image]
