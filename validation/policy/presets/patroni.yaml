# Service account: any. Patroni has no default one, and writes with its own pod's token.
# spilo-role is the name that Zalando's operator gives the label.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Patroni labels its own pod with its role
  subjects: {self: true}
  guards: [labels]
  match: [role, spilo-role]
