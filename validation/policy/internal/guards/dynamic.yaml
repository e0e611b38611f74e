- name: a container added
  change: &added {spec: {containers: [{name: extra, image: "other:1"}]}}
  fires: [dynamic]
- name: a container removed, beside a new image
  change: {spec: {containers: [{name: app, $patch: delete}, {name: proxy, image: "proxy:2"}]}}
  fires: [dynamic]
- name: a subresource of a later release
  subresource: future
  change: *added
  fires: [future]
- name: only an annotation
  change: {metadata: {annotations: {note: b}}}
