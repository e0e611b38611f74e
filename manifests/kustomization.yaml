# The install for a cluster that has cert-manager. See docs/kustomize.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- base
components:
# - components/explain
# - components/monitoring
- components/cert-manager
