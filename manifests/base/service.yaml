apiVersion: v1
kind: Service
metadata:
  name: stillpod
  namespace: stillpod
  labels:
    app.kubernetes.io/name: stillpod
spec:
  selector:
    app.kubernetes.io/name: stillpod
  ports:
  - name: https
    port: 443
    targetPort: https
