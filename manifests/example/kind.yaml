# A kind cluster that keeps the audit log which "stillpod replay" reads. Create it from the top of the repository.
apiVersion: kind.x-k8s.io/v1alpha4
kind: Cluster
nodes:
- role: control-plane
  extraMounts:
  - {hostPath: manifests/audit-policy.yaml, containerPath: /etc/audit-policy.yaml, readOnly: true}
  kubeadmConfigPatches:
  - |
    kind: ClusterConfiguration
    apiServer:
      extraArgs:
        audit-policy-file: /etc/audit-policy.yaml
        audit-log-path: /var/log/audit/pods.log
      extraVolumes:
      - {name: audit-policy, hostPath: /etc/audit-policy.yaml, mountPath: /etc/audit-policy.yaml, readOnly: true}
      - {name: audit-log, hostPath: /var/log/audit, mountPath: /var/log/audit, pathType: DirectoryOrCreate}
