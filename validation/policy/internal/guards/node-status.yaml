- name: the pod's IP
  change: {status: {podIP: 10.0.0.9, podIPs: [{$patch: replace}, {ip: 10.0.0.9}]}}
  fires: [podIP, podIPs]
- name: a second IP
  change: {status: {podIPs: [{ip: 10.244.0.5}, {ip: "fd00::9"}]}}
  fires: [podIPs]
- name: the host's IP
  change: {status: {hostIP: null, hostIPs: null}}
  fires: [hostIP, hostIPs]
- name: the pod's allocation
  change: {status: {allocatedResources: &more {cpu: 200m, memory: 1Gi}}}
  fires: [allocatedResources]
- name: the pod's resources
  change: {status: {resources: {}}}
  fires: [resources]
- name: readiness
  given: {status: {containerStatuses: [
    &app {name: app, allocatedResources: &stored {cpu: 100m, memory: 1Gi}, resources: {requests: *stored}},
    &proxy {name: proxy}]}}
  change: {status: {containerStatuses: [{<<: *app, ready: true}, *proxy]}}
- name: a container's allocation
  change: {status: {containerStatuses: [{name: app, allocatedResources: *more, resources: {requests: *stored}}, *proxy]}}
  fires: [allocatedResources]
- name: a container's requests
  change: {status: {containerStatuses: [{name: app, allocatedResources: *stored, resources: {requests: *more}}, *proxy]}}
  fires: [resources]
- name: a container's limits
  change: {status: {containerStatuses: [{name: app, allocatedResources: *stored, resources: {requests: *stored, limits: *more}}, *proxy]}}
  fires: [resources]
- name: a container's claims
  change: {status: {containerStatuses: [{name: app, allocatedResources: *stored, resources: {requests: *stored, claims: [{name: gpu}]}}, *proxy]}}
  fires: [resources]
- name: a sidecar's first allocation
  change: {status: {initContainerStatuses: [{name: logs, allocatedResources: *more}]}}
  fires: [allocatedResources]
- name: a status dropped
  change: {status: {containerStatuses: [*proxy]}}
  fires: &both [allocatedResources, resources]
- name: a status renamed
  change: {status: {containerStatuses: [{name: other, allocatedResources: *stored, resources: {requests: *stored}}, *proxy]}}
  fires: *both
- name: a status hidden behind an empty one
  change: {status: {containerStatuses: [{name: app}, *app, *proxy]}}
  fires: *both
- name: two of one name change places
  given: {status: {containerStatuses: [*app, {name: app}]}}
  change: {status: {containerStatuses: [{name: app}, *app]}}
  fires: *both
- name: an empty status of another name
  change: {status: {containerStatuses: [*proxy, *app, {name: other}]}}
- name: a status with no resources dropped, as after an old client has dropped those
  given: {status: {containerStatuses: [{name: app}, *proxy]}}
  change: {status: {containerStatuses: [*proxy]}}
  fires: *both
- name: statuses reordered
  change: {status: {containerStatuses: [*proxy, *app]}}
- name: a quantity in another notation
  change: {status: {containerStatuses: [{name: app, allocatedResources: &respelt {cpu: 100m, memory: "1073741824"}, resources: {requests: *respelt}}, *proxy]}}
  fires: *both
- name: an old client drops the pod's resources and the host's IPs
  given: &young {status: {allocatedResources: *stored, resources: {requests: *stored}}}
  change: {status: {allocatedResources: null, resources: null, hostIPs: null}}
- name: an older one drops the containers' resources too
  change: {status: {containerStatuses: [{name: app}, *proxy]}}
- name: one container's resources are dropped, and not another's
  given: {status: {containerStatuses: [*app, &sized {name: proxy, allocatedResources: *stored}]}}
  change: {status: {containerStatuses: [{name: app, resources: {requests: *stored}}, *sized]}}
  fires: [allocatedResources]
- name: a part of the pod's resources is dropped
  given: *young
  change: {status: {allocatedResources: {cpu: null}, resources: {requests: null}}}
  fires: *both
- name: the pod's address is dropped
  change: {status: {podIP: null, podIPs: null}}
  fires: [podIP, podIPs]
