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
- name: copies of one that the pod has
  subresource: dynamic
  given: *hold
  change: {metadata: {$patch: replace, name: web, namespace: shop, uid: u, finalizers: [example.com/hold, example.com/hold, example.com/hold]}}
  fires: [example.com/hold, example.com/hold]
- name: one removed beside copies that were there
  given: {metadata: {$patch: replace, name: web, namespace: shop, finalizers: [example.com/hold, example.com/pin, example.com/hold]}}
  change: {metadata: {$patch: replace, name: web, namespace: shop, finalizers: [example.com/hold, example.com/hold]}}
