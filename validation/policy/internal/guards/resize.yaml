- name: one request grows, and one shrinks
  change: {spec: {containers: [{name: app, resources: {requests: {cpu: 101m, memory: 512Mi}}}]}}
  fires: [cpu]
- name: one limit grows, and one shrinks
  change: {spec: {containers: [{name: app, resources: {limits: {cpu: 500m, memory: 3Gi}}}]}}
  fires: [memory]
- name: a limit of zero is none
  given: {spec: {containers: [{name: app, resources: {requests: {cpu: "0"}}}]}}
  change: {spec: {containers: [{name: app, resources: {limits: {cpu: "0"}}}]}}
  fires: [cpu]
- name: a sidecar's first request
  change: {spec: {initContainers: [{name: logs, resources: {requests: {cpu: 1m, memory: 1Mi}}}]}}
  fires: [cpu, memory]
- name: the pod's own request
  given: {spec: {resources: {requests: {cpu: "1", memory: 3Gi}, limits: {cpu: "4", memory: 4Gi}}}}
  change: {spec: {resources: {requests: {cpu: "2"}}}}
  fires: [cpu]
- name: respelt
  change: {spec: {containers: [{name: app, resources: {requests: {memory: "1073741824"}}}]}}
- name: a first limit
  change: {spec: {containers: [{name: proxy, resources: {requests: {cpu: "0", memory: "0"}, limits: {cpu: "1", memory: 1Gi}}}]}}
- name: a memory-backed volume grows
  given: &scratch {spec: {volumes: [{name: disk, emptyDir: {}}, {name: scratch, emptyDir: {medium: Memory, sizeLimit: 64Mi}}]}}
  change: {spec: {volumes: [{name: scratch, emptyDir: {sizeLimit: 65Mi}}]}}
  fires: [memory]
- name: a memory-backed volume shrinks
  given: *scratch
  change: {spec: {volumes: [{name: scratch, emptyDir: {sizeLimit: 63Mi}}]}}
- name: a memory-backed volume loses its limit
  later: true
  given: *scratch
  change: {spec: {volumes: [{name: scratch, emptyDir: {sizeLimit: null}}]}}
  fires: [memory]
- name: a memory-backed volume's limit becomes zero, which is none
  later: true
  given: *scratch
  change: {spec: {volumes: [{name: scratch, emptyDir: {sizeLimit: "0"}}]}}
  fires: [memory]
- name: a memory-backed volume gains a limit
  later: true
  given: {spec: {volumes: [{name: scratch, emptyDir: {medium: Memory}}, {name: zero, emptyDir: {medium: Memory, sizeLimit: "0"}}]}}
  change: {spec: {volumes: [{name: scratch, emptyDir: {sizeLimit: 64Mi}}, {name: zero, emptyDir: {sizeLimit: 64Mi}}]}}
- name: a limit shrinks from one that is too extreme to compare
  given: {spec: {containers: [{name: app, resources: {limits: {cpu: "1E900"}}}]}}
  change: {spec: {containers: [{name: app, resources: {limits: {cpu: "2"}}}]}}
  fires: [cpu]
