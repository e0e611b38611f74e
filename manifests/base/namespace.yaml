apiVersion: v1
kind: Namespace
metadata:
  name: stillpod
  labels:
    app.kubernetes.io/name: stillpod
    pod-security.kubernetes.io/enforce: restricted
