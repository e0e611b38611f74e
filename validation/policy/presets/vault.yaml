# Service account: any. The Helm chart names it after the release, and Vault writes with its own pod's token.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Vault labels its own pod with its state
  subjects: {self: true}
  guards: [labels]
  match: [vault-active, vault-initialized, vault-perf-standby, vault-sealed, vault-version]
