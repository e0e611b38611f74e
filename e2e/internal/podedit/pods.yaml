# Pods as a cluster stores them, before defaults. Between them they reach every rule.
metadata:
  name: web
  generateName: web-
  labels: {app: web, tier: front, pod-template-hash: 7d4b9c6f58}
  annotations: {example.com/note: hello, controller.kubernetes.io/pod-deletion-cost: "5"}
  finalizers: [example.com/drain]
  ownerReferences:
  - {apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: owner-1, controller: true}
spec:
  nodeName: node-1
  serviceAccountName: web
  readinessGates: [{conditionType: example.com/registered}]
  securityContext: {runAsUser: 1000, supplementalGroups: [10, 20]}
  tolerations:
  - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  - {key: dedicated, operator: Equal, value: web, effect: NoSchedule}
  containers:
  - name: app
    image: example.com/web:1
    args: [--port=8080, --verbose]
    env:
    - {name: MODE, value: live}
    - {name: PASSWORD, valueFrom: {secretKeyRef: {name: db, key: password}}}
    ports: [{name: http, containerPort: 8080}]
    readinessProbe: {httpGet: {path: /ready, port: http}}
    resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}]
    resources:
      requests: {cpu: 250m, memory: 256Mi, ephemeral-storage: 1Gi}
      limits: {cpu: "1", memory: 1Gi}
    volumeMounts: [{name: cache, mountPath: /cache}]
  - name: proxy
    image: example.com/proxy:2
    resources: {requests: {cpu: 50m}}
  ephemeralContainers:
  - {name: shell, image: example.com/tools:1, targetContainerName: app}
  - {name: done, image: example.com/tools:1}
  volumes:
  - {name: cache, emptyDir: {medium: Memory, sizeLimit: 64Mi}}
  - {name: config, configMap: {name: web}}
status:
  phase: Running
  qosClass: Burstable
  observedGeneration: 1
  startTime: "2026-01-01T00:00:00Z"
  hostIP: 10.0.0.1
  hostIPs: [{ip: 10.0.0.1}]
  podIP: 10.244.0.5
  podIPs: [{ip: 10.244.0.5}, {ip: "fd00::5"}]
  conditions:
  - {type: Ready, status: "False", observedGeneration: 1}
  - {type: ContainersReady, status: "True"}
  containerStatuses:
  - {name: app, state: {running: {}}, allocatedResources: {cpu: 250m}, resources: {requests: {cpu: 250m}}}
  - {name: proxy, state: {terminated: {exitCode: 1}}}
  ephemeralContainerStatuses:
  - {name: shell, state: {running: {}}}
  - {name: done, state: {terminated: {exitCode: 0}}}
---
metadata:
  name: job
  labels: {batch.kubernetes.io/job-name: report}
  annotations: {container.apparmor.security.beta.kubernetes.io/work: runtime/default}
  finalizers: [batch.kubernetes.io/job-tracking, orphan]
  deletionTimestamp: "2026-01-01T01:00:00Z"
  deletionGracePeriodSeconds: 30
spec:
  nodeName: node-1
  restartPolicy: OnFailure
  activeDeadlineSeconds: 600
  tolerations: [{operator: Exists}]
  initContainers:
  - name: fetch
    image: example.com/fetch:1
    resources: &fixed {limits: {cpu: 500m, memory: 128Mi}}
  - {name: logs, image: example.com/logs:1, restartPolicy: Always, resources: *fixed}
  containers:
  - {name: work, image: example.com/work:1, resources: *fixed}
  - name: retry
    image: example.com/work:1
    resources: *fixed
    restartPolicy: Never
    restartPolicyRules: [{action: Restart, exitCodes: {operator: In, values: [42]}}]
status:
  phase: Running
  qosClass: Guaranteed
  initContainerStatuses:
  - {name: fetch, state: {terminated: {exitCode: 0}}}
  - {name: logs, state: {terminated: {exitCode: 0}}}
  containerStatuses:
  - {name: work, state: {terminated: {exitCode: 0}}}
  - {name: retry, state: {terminated: {exitCode: 42}}}
---
metadata: {name: gated}
spec:
  schedulingGates: [{name: example.com/quota}, {name: example.com/topology}]
  nodeSelector: {disk: ssd}
  affinity:
    nodeAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
        nodeSelectorTerms:
        - matchExpressions: [{key: zone, operator: In, values: [a, b]}]
          matchFields: [{key: metadata.name, operator: NotIn, values: [node-9]}]
        - {}
      preferredDuringSchedulingIgnoredDuringExecution:
      - {weight: 10, preference: {matchExpressions: [{key: spot, operator: Exists}]}}
    podAntiAffinity:
      requiredDuringSchedulingIgnoredDuringExecution:
      - {topologyKey: zone, labelSelector: {matchLabels: {app: gated}}}
  initContainers:
  - name: prepare
    image: example.com/fetch:1
    resources: {requests: {memory: 64Mi}}
  containers: [{name: app, image: example.com/train:1, resources: {requests: {cpu: "2"}}}]
status: {phase: Pending, qosClass: Burstable}
---
metadata: {name: bare}
spec:
  restartPolicy: Never
  schedulingGates: [{name: example.com/quota}]
  containers: [{name: app, image: example.com/app}]
status: {phase: Pending, qosClass: BestEffort, nominatedNodeName: node-2}
---
metadata: {name: pooled}
spec:
  nodeName: node-1
  restartPolicy: Never
  resources:
    requests: {cpu: "1", memory: 1Gi}
    limits: {cpu: "2", memory: 2Gi}
  resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
  containers:
  - name: app
    image: example.com/app:1
    resources: {requests: {cpu: 500m}, limits: {cpu: "1"}, claims: [{name: gpu}]}
  - {name: helper, image: example.com/helper:1}
status:
  phase: Running
  qosClass: Burstable
  resourceClaimStatuses: [{name: gpu, resourceClaimName: pooled-gpu}]
  containerStatuses:
  - {name: app, state: {running: {}}, resources: {}}
  - {name: helper, state: {terminated: {exitCode: 3}}}
---
metadata:
  name: static
  annotations: {kubernetes.io/config.mirror: abc, kubernetes.io/config.hash: abc, kubernetes.io/config.source: file}
  ownerReferences: [{apiVersion: v1, kind: Node, name: node-1, uid: node-uid, controller: true}]
spec:
  nodeName: node-1
  hostNetwork: true
  containers: [{name: app, image: example.com/store:3, resources: {requests: {cpu: 100m}}}]
status: {phase: Running, qosClass: Burstable}
