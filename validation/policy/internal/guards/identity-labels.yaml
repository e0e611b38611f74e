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
- name: a Job's index, as a label and as an annotation
  change: {metadata: {labels: &index {batch.kubernetes.io/job-completion-index: "2"}, annotations: *index}}
  fires: [batch.kubernetes.io/job-completion-index]
- name: a Job's counts of failures
  subresource: dynamic
  change: {metadata: {annotations: {batch.kubernetes.io/job-index-failure-count: "0", batch.kubernetes.io/job-index-ignored-failure-count: "0"}}}
  fires: [batch.kubernetes.io/job-index-failure-count, batch.kubernetes.io/job-index-ignored-failure-count]
- name: an annotation that is named like an identity label
  change: {metadata: {annotations: {job-name: a}}}
