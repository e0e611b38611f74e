# Service account: the Helm chart of OT-CONTAINER-KIT/redis-operator, installed as its README does.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: the Opstree Redis operator labels the master and its replicas
  subjects:
    serviceAccounts: [ot-operators/redis-operator]
  guards: [labels]
  match: [redis-role]
