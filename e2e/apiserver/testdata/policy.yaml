apiVersion: stillpod.dev/v1
kind: Policy
presets: [{name: patroni, namespace: database}]
