# Service accounts: docs/src/security.md in cloudnative-pg/cloudnative-pg, and the Helm chart
# installed as its README shows. Labels that pods inherit from a Cluster need an exemption of their own.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: CloudNativePG labels instances with their role
  subjects:
    serviceAccounts: [cnpg-system/cnpg-manager, cnpg-system/cnpg-cloudnative-pg]
  guards: [labels]
  match: [role, cnpg.io/instanceRole, cnpg.io/instanceName, cnpg.io/podRole]
