apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: stillpod
labels:
- pairs:
    app.kubernetes.io/name: stillpod
resources:
- namespace.yaml
- deployment.yaml
- service.yaml
- disruption-budget.yaml
- webhooks.yaml
# The generated name has a hash of the policy, so a change rolls the pods.
configMapGenerator:
- name: stillpod-policy
  files:
  - policy.yaml
# Set this to where you pushed the image.
images:
- name: stillpod
  newName: localhost/stillpod
  newTag: dev
