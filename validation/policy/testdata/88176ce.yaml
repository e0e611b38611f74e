# A policy as release 88176ce stored it. Later releases must load this file as it is.
apiVersion: stillpod.dev/v1
kind: Policy
defaultProfile: protect
presets: [patroni, tekton, vcluster]
profiles:
  strict:
    frozen: {labels: [pinned, pinned.example.com/*], annotations: [devices.example.com/*]}
  protect:
    guards: {debug: audit}
  zz-probe: {extends: upstream, guards: {image: deny, deadline: warn}}
exemptions:
- reason: by name, for some keys
  subjects: {users: [release, ci-*]}
  match: ["*:2", app, cpu, repair, Secret, podIP*, pinned]
- reason: by group, in some namespaces
  subjects: {groups: [ops, team-*]}
  namespaces: [shop*]
  guards: [image, owners, labels, node-status]
- reason: an agent on the same node
  subjects: {serviceAccounts: [tools/*], ownNode: true}
  guards: [frozen, tolerations]
