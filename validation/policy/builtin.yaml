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
    guards: &warn
      image: warn
      owners: warn
      labels: warn
      identity-labels: warn
      source-annotations: warn
      frozen: warn
      node-status: warn
      deadline: warn
      dynamic: warn
      tolerations: warn
      debug: warn
      resize: warn
      readiness: warn
      finalizers: warn
  protect:
    rules: deny
    unscheduled: allow
    guards: &protect
      <<: *warn
      image: deny
      owners: deny
      labels: deny
      identity-labels: deny
      source-annotations: deny
      frozen: deny
      node-status: deny
      deadline: deny
      dynamic: deny
  strict:
    rules: deny
    unscheduled: check
    guards:
      <<: *protect
      tolerations: deny
      debug: deny
      resize: deny
      readiness: deny
      finalizers: deny
