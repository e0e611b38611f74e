# The profiles that every policy is laid over. A guard that a profile leaves out is off.
apiVersion: stillpod.dev/v1
kind: Policy
profiles:
  upstream:
    rules: deny
    unscheduled: check
  advise:
    rules: deny
    unscheduled: allow
    guards:
      image: warn
      owners: warn
      identity-labels: warn
      source-annotations: warn
      node-status: warn
      frozen: warn
      tolerations: warn
  protect:
    rules: deny
    unscheduled: allow
    guards:
      image: deny
      owners: deny
      identity-labels: deny
      source-annotations: deny
      node-status: deny
      frozen: deny
      tolerations: warn
      labels: warn
      deadline: warn
      debug: warn
  strict:
    rules: deny
    unscheduled: check
    guards:
      image: deny
      owners: deny
      identity-labels: deny
      source-annotations: deny
      node-status: deny
      frozen: deny
      tolerations: deny
      labels: deny
      deadline: deny
      debug: deny
      resize: deny
