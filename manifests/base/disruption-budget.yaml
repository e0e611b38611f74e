apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: stillpod
  namespace: stillpod
  labels:
    app.kubernetes.io/name: stillpod
spec:
  maxUnavailable: 1
  unhealthyPodEvictionPolicy: AlwaysAllow # A broken stillpod must not hold up a drain.
  selector:
    matchLabels:
      app.kubernetes.io/name: stillpod
