# Laid over the built-in policy; see docs/policy.md.
# After any change, run "make manifests" so that webhooks.yaml follows.
apiVersion: stillpod.dev/v1
kind: Policy
presets: []
exemptions: []
