# Service account: pkg/virt-operator in kubevirt/kubevirt, whose manifests install into kubevirt.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: KubeVirt copies a VM's labels to its launcher pod
  subjects:
    serviceAccounts: [kubevirt/kubevirt-controller]
  guards: [labels]
  match: [kubevirt.io/nodeName, kubevirt.io/outdatedLauncherImage]
