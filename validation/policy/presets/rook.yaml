# Service account: the manager's sidecar in rook/rook. During a rollout it labels other pods than its own.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Rook labels the active Ceph manager
  subjects:
    serviceAccounts: [rook-ceph/rook-ceph-mgr]
    ownNamespace: true
  guards: [labels]
  match: [mgr_role]
