# The install without cert-manager, for "make install-self-signed". See docs/kustomize.md.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
- ../base
components:
# - ../components/explain
# - ../components/monitoring
- ../components/self-signed
