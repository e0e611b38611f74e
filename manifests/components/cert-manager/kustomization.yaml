# List this component last, so that it reaches the webhook of components/explain too.
apiVersion: kustomize.config.k8s.io/v1alpha1
kind: Component
resources:
- certificates.yaml
patches:
- target:
    kind: (Validating|Mutating)WebhookConfiguration
  patch: |
    apiVersion: admissionregistration.k8s.io/v1
    kind: any
    metadata:
      name: any
      annotations:
        cert-manager.io/inject-ca-from: stillpod/stillpod-ca
