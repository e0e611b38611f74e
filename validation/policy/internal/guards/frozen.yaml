# The profile freezes the labels pinned and pinned.example.com/*, and the annotations devices.example.com/*.
- name: a label removed
  change: {metadata: {labels: {pinned: null}}}
  fires: [pinned]
- name: a label added through status
  subresource: status
  change: {metadata: {labels: {pinned.example.com/zone: ""}}}
  fires: [pinned.example.com/zone]
- name: an annotation changed
  given: &gpu {metadata: {annotations: {devices.example.com/gpu: "0"}}}
  change: {metadata: {annotations: {devices.example.com/gpu: "1"}}}
  fires: [devices.example.com/gpu]
- name: an annotation removed
  given: *gpu
  change: {metadata: {annotations: null}}
  fires: [devices.example.com/gpu]
- name: a frozen annotation beside the one that changes
  given: *gpu
  change: {metadata: {annotations: {note: b}}}
- name: a label with a frozen annotation's key
  change: {metadata: {labels: {devices.example.com/gpu: "1"}}}
- name: an annotation with a frozen label's key
  change: {metadata: {annotations: {pinned: "no"}}}
- name: a key that only starts like one
  change: {metadata: {labels: {pinned-by: me}}}
- name: through a subresource that can change anything
  subresource: dynamic
  change: {metadata: {labels: {pinned: a}}}
  fires: [pinned]
