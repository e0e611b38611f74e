# The audit policy that "stillpod replay" needs. Put these rules first in your own policy.
# EKS, GKE and AKS fix their own policies, which will do; see docs/replay.md.
# The log then holds whole pods, env values included, so protect it like a Secret.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
omitManagedFields: true
rules:
# Every writer, nodes and controllers too: each event is the old pod of the next.
- level: RequestResponse
  verbs: [create, update, patch, delete, deletecollection]
  resources:
  - group: ""
    resources: [pods, pods/status, pods/resize, pods/ephemeralcontainers, pods/dynamic, pods/binding, pods/eviction, bindings]
