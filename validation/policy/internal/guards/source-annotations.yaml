- name: added, empty
  change: {metadata: {annotations: {kubernetes.io/config.seen: ""}}}
  fires: [kubernetes.io/config.seen]
- name: changed through status
  subresource: status
  given: {metadata: {annotations: {kubernetes.io/config.source: api}}}
  change: {metadata: {annotations: {kubernetes.io/config.source: file}}}
  fires: [kubernetes.io/config.source]
- name: removed
  given: &hash {metadata: {annotations: {kubernetes.io/config.hash: abc}}}
  change: {metadata: {annotations: null}}
  fires: [kubernetes.io/config.hash]
- name: another annotation
  given: *hash
  change: {metadata: {annotations: {note: b}}}
- name: through a subresource that can change anything
  subresource: dynamic
  change: {metadata: {annotations: {kubernetes.io/config.hash: a}}}
  fires: [kubernetes.io/config.hash]
