# Service account: pkg/cmd/controller/config.go in openshift/openshift-controller-manager.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: OpenShift gives a DeploymentConfig's deployer pods their owner
  subjects:
    serviceAccounts: [openshift-infra/deployer-controller]
  guards: [owners]
  match: [ReplicationController]
