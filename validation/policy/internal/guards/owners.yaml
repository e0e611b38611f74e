- name: added
  change: &secret {metadata: {ownerReferences: [{apiVersion: v1, kind: Secret, name: gone, uid: "2"}]}}
  fires: [Secret]
- name: removed
  given: *secret
  change: {metadata: {ownerReferences: [{uid: "1", $patch: delete}]}}
  fires: [ReplicaSet]
- name: no longer the controller
  given: *secret
  change: {metadata: {ownerReferences: [{uid: "1", controller: null}]}}
  fires: [ReplicaSet]
- name: of another kind
  change: {metadata: {ownerReferences: [{uid: "1", kind: DaemonSet}]}}
  fires: [DaemonSet, ReplicaSet]
- name: reordered
  given: *secret
  change: {metadata: {ownerReferences: [{uid: "1"}, {uid: "2"}]}}
  fires: [ReplicaSet, Secret]
- name: kept
  change: {metadata: {labels: {tier: front}}}
- name: through a subresource that can change anything
  subresource: dynamic
  change: {metadata: {ownerReferences: null}}
  fires: [ReplicaSet]
