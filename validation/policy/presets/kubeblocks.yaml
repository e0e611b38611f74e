# Service account: deploy/helm in apecloud/kubeblocks.
# An in-place update copies whatever changed in the template, so nothing is matched. It leaves the revision hash alone.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: KubeBlocks labels roles and updates pods in place
  subjects:
    serviceAccounts: [kb-system/kubeblocks]
  guards: [image, labels, tolerations, deadline, resize]
