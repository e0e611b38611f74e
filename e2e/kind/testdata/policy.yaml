apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: relabels without pause
  subjects: {users: [relabeller]}
  guards: [labels]
