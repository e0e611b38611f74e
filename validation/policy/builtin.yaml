# The policy that every other is laid over. A guard that a profile leaves out is off.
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
exemptions:
# By name, because the kube-system service-account group also holds every add-on installed there.
- reason: Kubernetes control plane
  subjects:
    users:
    - system:kube-controller-manager
    - system:kube-scheduler
    serviceAccounts:
    - kube-system/daemon-set-controller
    - kube-system/deployment-controller
    - kube-system/device-taint-eviction-controller
    - kube-system/disruption-controller
    - kube-system/generic-garbage-collector
    - kube-system/job-controller
    - kube-system/node-controller
    - kube-system/pod-garbage-collector
    - kube-system/replicaset-controller
    - kube-system/replication-controller
    - kube-system/resource-claim-controller
    - kube-system/statefulset-controller
    - kube-system/storage-version-migrator-controller
- reason: break-glass
  subjects:
    groups: ["stillpod:break-glass"]
