apiVersion: stillpod.dev/v1
kind: Policy
presets: [patroni]
