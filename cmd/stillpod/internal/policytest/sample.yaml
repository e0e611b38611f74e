# The running pod that a case starts from, unless it has podFile.
apiVersion: v1
kind: Pod
metadata:
  name: web
  labels: {app: web, pod-template-hash: 5d9c7b6f4}
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web-5d9c7b6f4, uid: 7f0c2f6e-0000-4000-8000-000000000002, controller: true}
spec:
  nodeName: node-1
  restartPolicy: Always
  containers:
  - name: app
    image: example.com/web:1
    resources: {requests: {cpu: 100m, memory: 128Mi}}
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
status:
  phase: Running
  qosClass: Burstable
  conditions:
  - {type: Initialized, status: "True"}
  - {type: Ready, status: "True"}
  - {type: ContainersReady, status: "True"}
  - {type: PodScheduled, status: "True"}
  podIP: 10.244.0.5
  podIPs: [{ip: 10.244.0.5}]
  hostIP: 10.0.0.1
  hostIPs: [{ip: 10.0.0.1}]
  containerStatuses:
  - name: app
    ready: true
    state: {running: {}}
    allocatedResources: {cpu: 100m, memory: 128Mi}
    resources: {requests: {cpu: 100m, memory: 128Mi}}
