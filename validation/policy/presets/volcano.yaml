# Service account: the installer of volcano-sh/volcano.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Volcano marks a pod unready before it preempts it
  subjects:
    serviceAccounts: [volcano-system/volcano-scheduler]
  guards: [readiness]
  match: [Ready]
