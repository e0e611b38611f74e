apiVersion: v1
kind: Namespace
metadata:
  name: stillpod
  labels:
    pod-security.kubernetes.io/enforce: restricted
