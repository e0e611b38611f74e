# Service account: manifests/operator-service-account-rbac.yaml in zalando/postgres-operator.
# This is for the operator. The database pods label themselves, and need the preset patroni.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Zalando's operator marks members during a major upgrade
  subjects:
    serviceAccounts: [default/postgres-operator]
  guards: [labels]
  match: [critical-operation]
