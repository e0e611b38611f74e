# Service account: the install bundle of Altinity/clickhouse-operator.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the ClickHouse operator takes a host into and out of its Service
  subjects:
    serviceAccounts: [kube-system/clickhouse-operator]
  guards: [labels]
  match: [clickhouse.altinity.com/ready]
