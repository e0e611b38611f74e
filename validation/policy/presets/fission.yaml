# Service account: charts/fission-all in fission/fission. The labels are those of a function, which users can add to.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Fission gives a pod from its pool to a function
  subjects:
    serviceAccounts: [fission/fission-executor]
  guards: [labels]
