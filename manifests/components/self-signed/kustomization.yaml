# "make install-self-signed" fills pki/, which git ignores.
# List this component last, so that it reaches the webhook of components/explain too.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
secretGenerator:
- name: stillpod-tls
  namespace: stillpod
  type: kubernetes.io/tls
  files: [pki/tls.crt, pki/tls.key, pki/ca.crt]
  options:
    disableNameSuffixHash: true # The server reloads it, so a renewal needs no restart.
replacements:
- source:
    kind: Secret
    name: stillpod-tls
    fieldPath: data.[ca.crt]
  targets:
  # The Kustomize in kubectl takes no pattern here.
  - select: {kind: ValidatingWebhookConfiguration}
    fieldPaths: [webhooks.*.clientConfig.caBundle]
    options: {create: true}
  - select: {kind: MutatingWebhookConfiguration}
    fieldPaths: [webhooks.*.clientConfig.caBundle]
    options: {create: true}
