# Service account: the Helm chart of mariadb-operator/mariadb-operator, installed as its README does.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the MariaDB operator labels the primary and its replicas
  subjects:
    serviceAccounts: [default/mariadb-operator]
  guards: [labels]
  match: [k8s.mariadb.com/role]
