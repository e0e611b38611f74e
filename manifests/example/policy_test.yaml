# Run these with: stillpod test manifests/example/policy_test.yaml
apiVersion: stillpod.dev/v1
kind: PolicyTest
policy: policy.yaml
cases:
- name: a developer may not swap an image
  patch: &swap {spec: {containers: [{name: app, image: "example.com/web:2"}]}}
  expect: deny
  guards: [image]
- name: under advise that is only warned of
  profile: advise
  patch: *swap
  expect: warn
- name: kube-system is never judged
  namespace: kube-system
  patch: *swap
  expect: allow
- name: anyone may annotate
  patch: {metadata: {annotations: {note: hello}}}
  expect: allow
- name: the selector label is frozen
  patch: {metadata: {labels: {app: null}}}
  expect: deny
  guards: [frozen]
- name: the release job may pin a digest
  as: {serviceAccount: ci/release}
  patch: {spec: {containers: [{name: app, image: "example.com/web@sha256:0a1b"}]}}
  expect: exempt
- name: the release job may not use a tag
  as: {serviceAccount: ci/release}
  patch: *swap
  expect: deny
- &hotfix
  name: payments may patch a checkout pod
  namespace: shop
  pod: checkout-1
  as: {groups: [payments]}
  patch: *swap
  expect: exempt
- <<: *hotfix
  name: payments may not patch another pod
  pod: cart-1
  expect: deny
- <<: *hotfix
  name: the exception for payments ends
  at: 2099-01-09T00:00:00Z
  expect: deny
- name: a grant lifts the guard image
  as: {granted: true}
  patch: *swap
  expect: exempt
- name: a grant lifts nothing else
  as: {granted: true}
  subresource: status
  patch: {status: {podIP: 10.0.0.9}}
  expect: deny
  guards: [node-status]
- name: Patroni labels its own pod
  namespace: db
  as: {self: true}
  patch: {metadata: {labels: {role: primary}}}
  expect: exempt
- name: break-glass passes
  as: {groups: [sre-break-glass]}
  patch: *swap
  expect: exempt
