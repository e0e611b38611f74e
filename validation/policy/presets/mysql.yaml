# Service account: deploy/deploy-operator.yaml in mysql/mysql-operator.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the MySQL operator labels and holds the members of a cluster
  subjects:
    serviceAccounts: [mysql-operator/mysql-operator-sa]
  guards: [labels, finalizers]
  match: [kopf.zalando.org/KopfFinalizerMarker, mysql.oracle.com/cluster-role, mysql.oracle.com/membership]
