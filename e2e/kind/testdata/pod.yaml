apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web}
spec:
  initContainers:
  - name: sidecar
    image: localhost/workload:1
    restartPolicy: Always
  containers:
  - name: app
    image: localhost/workload:1 # app
    env: [{name: TOKEN, value: old-secret}]
    resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
    resources:
      requests: {cpu: 10m, memory: 16Mi}
      limits: {cpu: 200m, memory: 64Mi}
