- name: added
  change: &hold {metadata: {finalizers: [example.com/hold]}}
  fires: [example.com/hold]
- name: another added through status
  subresource: status
  given: *hold
  change: {metadata: {finalizers: [example.com/pin]}}
  fires: [example.com/pin]
- name: one in place of another
  given: *hold
  change: {metadata: {finalizers: [example.com/pin], $deleteFromPrimitiveList/finalizers: [example.com/hold]}}
  fires: [example.com/pin]
- name: one of two removed
  given: {metadata: {finalizers: [example.com/hold, example.com/pin]}}
  change: {metadata: {$deleteFromPrimitiveList/finalizers: [example.com/hold]}}
