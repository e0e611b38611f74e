# Service account: any. The driver runs beside its executors, under an account that the user names.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: a Spark driver marks the executors that it keeps after use
  subjects:
    serviceAccounts: ["*/*spark"]
    ownNamespace: true
  guards: [labels]
  match: [spark-exec-inactive]
