- name: removed
  change: {metadata: {labels: {pod-template-hash: null}}}
  fires: [pod-template-hash]
- name: changed
  change: {metadata: {labels: {pod-template-hash: def}}}
  fires: [pod-template-hash]
- name: added, empty, through status
  subresource: status
  change: {metadata: {labels: {job-name: ""}}}
  fires: [job-name]
- name: another label
  change: {metadata: {labels: {tier: front}}}
