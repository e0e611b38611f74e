- name: added, empty
  change: {metadata: {labels: {tier: ""}}}
  fires: [tier]
- name: changed through status
  subresource: status
  change: {metadata: {labels: {app: db}}}
  fires: [app]
- name: all removed
  change: {metadata: {labels: null}}
  fires: [app]
- name: an identity label
  change: {metadata: {labels: {pod-template-hash: def}}}
- name: a frozen label
  change: {metadata: {labels: {pinned: "no"}}}
- name: a label that a pattern freezes
  change: {metadata: {labels: {pinned.example.com/zone: a}}}
- name: through a subresource that can change anything
  subresource: dynamic
  change: {metadata: {labels: {tier: a}}}
  fires: [tier]
