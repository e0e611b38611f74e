# Service account: the chart in longhorn/longhorn. In a failover a manager relabels another node's manager.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Longhorn labels the managers that serve its webhooks
  subjects:
    serviceAccounts: [longhorn-system/longhorn-service-account]
    ownNamespace: true
  guards: [labels]
  match: [longhorn.io/admission-webhook, longhorn.io/conversion-webhook, longhorn.io/recovery-backend]
