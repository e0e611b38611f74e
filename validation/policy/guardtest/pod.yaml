# The pod that every example starts from.
metadata:
  name: web
  namespace: shop
  uid: u
  labels: {app: web, pinned: "yes", pod-template-hash: abc}
  annotations: {note: a}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-abc, uid: "1", controller: true}]
spec:
  nodeName: node-1
  initContainers: [{name: logs, image: "logs:1", restartPolicy: Always}]
  containers:
  - {name: app, image: "web:1", resources: {requests: {cpu: 100m, memory: 1Gi}, limits: {cpu: "1", memory: 2Gi}}}
  - {name: proxy, image: "proxy:1"}
status:
  phase: Running
  qosClass: Burstable
  podIP: 10.244.0.5
  podIPs: [{ip: 10.244.0.5}]
  hostIP: 10.0.0.1
  hostIPs: [{ip: 10.0.0.1}]
  initContainerStatuses: [{name: logs}]
  containerStatuses:
  - {name: app, allocatedResources: {cpu: 100m, memory: 1Gi}, resources: {requests: {cpu: 100m, memory: 1Gi}}}
  - {name: proxy}
