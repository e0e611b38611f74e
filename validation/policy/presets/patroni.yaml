# Service account: any. Patroni has no default one, and writes with its own pod's token.
# Zalando's operator names the role label spilo-role and has a member set critical-operation while it
# bootstraps; Crunchy's has a key of its own, and Patroni's guide to renaming the role label uses
# tmp_role. All go in one patch, so one refused key loses the rest.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Patroni labels its own pod with its role
  subjects: {self: true}
  guards: [labels]
  match: [role, tmp_role, spilo-role, critical-operation, postgres-operator.crunchydata.com/role]
