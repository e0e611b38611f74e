# Generated from policy.yaml by "make manifests"; do not edit.
#
# A profile has up to two entries, and an update reaches at most one of them. The one named
# "enforce" fails closed, and gets only changes that the profile denies. The other fails open.
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: stillpod
webhooks:
- name: advise.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: stillpod, name: stillpod, path: /validate/advise}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/status, pods/resize, pods/ephemeralcontainers]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, stillpod]}
    - {key: stillpod.dev/profile, operator: NotIn, values: ["off", "protect", "strict"]}
  matchConditions:
  - name: not-the-control-plane
    expression: |-
      !(request.userInfo.username in [
        'system:kube-controller-manager',
        'system:kube-scheduler',
        'system:serviceaccount:kube-system:daemon-set-controller',
        'system:serviceaccount:kube-system:deployment-controller',
        'system:serviceaccount:kube-system:device-taint-eviction-controller',
        'system:serviceaccount:kube-system:disruption-controller',
        'system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:job-controller',
        'system:serviceaccount:kube-system:node-controller',
        'system:serviceaccount:kube-system:pod-garbage-collector',
        'system:serviceaccount:kube-system:replicaset-controller',
        'system:serviceaccount:kube-system:replication-controller',
        'system:serviceaccount:kube-system:resource-claim-controller',
        'system:serviceaccount:kube-system:statefulset-controller',
        'system:serviceaccount:kube-system:storage-version-migrator-controller'])
  - name: not-the-pods-node
    expression: |-
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([]))
  - name: guarded-change
    expression: |-
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) ||
        // node-status
        request.?subResource.orValue('') == 'status' && (
          ['podIP', 'podIPs', 'hostIP', 'hostIPs', 'allocatedResources', 'resources'].exists(name, object.status[?name] != oldObject.status[?name]) ||
          ['containerStatuses', 'initContainerStatuses'].exists(list, ['name', 'allocatedResources', 'resources'].exists(name,
            object.status[?list].orValue([]).map(s, s[?name]) != oldObject.status[?list].orValue([]).map(s, s[?name])))) ||
        // tolerations
        object.spec.?tolerations != oldObject.spec.?tolerations && (
          size(object.spec.?tolerations.orValue([])) + size(oldObject.spec.?tolerations.orValue([])) > 80 ||
          object.spec.?tolerations.orValue([]).exists(t,
            [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(u,
              u.?key == t.?key && u.?operator == t.?operator && u.?value == t.?value && u.?effect == t.?effect))].exists(alike,
              size(alike[0]) == 0
                ? t.?effect.orValue('NoExecute') == 'NoExecute' &&
                  !(has(t.tolerationSeconds) && t.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'])
                : has(alike[0][0].tolerationSeconds) && (!has(t.tolerationSeconds) || t.tolerationSeconds > alike[0][0].tolerationSeconds) &&
                  (t == alike[1][0] || !(t in alike[0]))))) ||
        // labels
        object.metadata.?labels != oldObject.metadata.?labels && [object, oldObject].exists(pod,
          size(pod.metadata.?labels.orValue({})) > 1000 ||
          pod.metadata.?labels.orValue({}).exists(key, object.metadata.?labels[?key] != oldObject.metadata.?labels[?key] &&
            !(key in ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name']))) ||
        // deadline
        object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds ||
        // debug
        size(object.spec.?ephemeralContainers.orValue([])) != size(oldObject.spec.?ephemeralContainers.orValue([])) ||
        // resize
        request.?subResource.orValue('') == 'resize' && (
          object.spec.containers.transformList(i, c, [oldObject.spec.containers[i], c]) +
          object.spec.?initContainers.orValue([]).transformList(i, c, [oldObject.spec.initContainers[i], c]) +
          [[oldObject.spec, object.spec]]).exists(pair, ['cpu', 'memory'].exists(name,
            [pair.map(p, quantity(p.?resources.?requests[?name].orValue('0')))].exists(q, q[1].isGreaterThan(q[0])) ||
            [pair.map(p, quantity(p.?resources.?limits[?name].orValue('0')))].exists(q,
              q[0] != quantity('0') && (q[1] == quantity('0') || q[1].isGreaterThan(q[0])))))
- name: enforce.protect.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: stillpod, name: stillpod, path: /validate/protect}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/resize, pods/ephemeralcontainers]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, stillpod]}
    - {key: stillpod.dev/profile, operator: In, values: ["protect"]}
  matchConditions:
  - name: not-the-control-plane
    expression: |-
      !(request.userInfo.username in [
        'system:kube-controller-manager',
        'system:kube-scheduler',
        'system:serviceaccount:kube-system:daemon-set-controller',
        'system:serviceaccount:kube-system:deployment-controller',
        'system:serviceaccount:kube-system:device-taint-eviction-controller',
        'system:serviceaccount:kube-system:disruption-controller',
        'system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:job-controller',
        'system:serviceaccount:kube-system:node-controller',
        'system:serviceaccount:kube-system:pod-garbage-collector',
        'system:serviceaccount:kube-system:replicaset-controller',
        'system:serviceaccount:kube-system:replication-controller',
        'system:serviceaccount:kube-system:resource-claim-controller',
        'system:serviceaccount:kube-system:statefulset-controller',
        'system:serviceaccount:kube-system:storage-version-migrator-controller'])
  - name: not-break-glass
    expression: |-
      !request.userInfo.?groups.orValue([]).exists(group, group in ['stillpod:break-glass'])
  - name: scheduled
    expression: has(oldObject.spec.nodeName)
  - name: denied-change
    expression: |-
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key])
- name: protect.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: stillpod, name: stillpod, path: /validate/protect}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/status, pods/resize, pods/ephemeralcontainers]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, stillpod]}
    - {key: stillpod.dev/profile, operator: In, values: ["protect"]}
  matchConditions:
  - name: not-the-control-plane
    expression: |-
      !(request.userInfo.username in [
        'system:kube-controller-manager',
        'system:kube-scheduler',
        'system:serviceaccount:kube-system:daemon-set-controller',
        'system:serviceaccount:kube-system:deployment-controller',
        'system:serviceaccount:kube-system:device-taint-eviction-controller',
        'system:serviceaccount:kube-system:disruption-controller',
        'system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:job-controller',
        'system:serviceaccount:kube-system:node-controller',
        'system:serviceaccount:kube-system:pod-garbage-collector',
        'system:serviceaccount:kube-system:replicaset-controller',
        'system:serviceaccount:kube-system:replication-controller',
        'system:serviceaccount:kube-system:resource-claim-controller',
        'system:serviceaccount:kube-system:statefulset-controller',
        'system:serviceaccount:kube-system:storage-version-migrator-controller'])
  - name: not-the-pods-node
    expression: |-
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([]))
  - name: guarded-change
    expression: |-
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) ||
        // node-status
        request.?subResource.orValue('') == 'status' && (
          ['podIP', 'podIPs', 'hostIP', 'hostIPs', 'allocatedResources', 'resources'].exists(name, object.status[?name] != oldObject.status[?name]) ||
          ['containerStatuses', 'initContainerStatuses'].exists(list, ['name', 'allocatedResources', 'resources'].exists(name,
            object.status[?list].orValue([]).map(s, s[?name]) != oldObject.status[?list].orValue([]).map(s, s[?name])))) ||
        // tolerations
        object.spec.?tolerations != oldObject.spec.?tolerations && (
          size(object.spec.?tolerations.orValue([])) + size(oldObject.spec.?tolerations.orValue([])) > 80 ||
          object.spec.?tolerations.orValue([]).exists(t,
            [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(u,
              u.?key == t.?key && u.?operator == t.?operator && u.?value == t.?value && u.?effect == t.?effect))].exists(alike,
              size(alike[0]) == 0
                ? t.?effect.orValue('NoExecute') == 'NoExecute' &&
                  !(has(t.tolerationSeconds) && t.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'])
                : has(alike[0][0].tolerationSeconds) && (!has(t.tolerationSeconds) || t.tolerationSeconds > alike[0][0].tolerationSeconds) &&
                  (t == alike[1][0] || !(t in alike[0]))))) ||
        // labels
        object.metadata.?labels != oldObject.metadata.?labels && [object, oldObject].exists(pod,
          size(pod.metadata.?labels.orValue({})) > 1000 ||
          pod.metadata.?labels.orValue({}).exists(key, object.metadata.?labels[?key] != oldObject.metadata.?labels[?key] &&
            !(key in ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name']))) ||
        // deadline
        object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds ||
        // debug
        size(object.spec.?ephemeralContainers.orValue([])) != size(oldObject.spec.?ephemeralContainers.orValue([])) ||
        // resize
        request.?subResource.orValue('') == 'resize' && (
          object.spec.containers.transformList(i, c, [oldObject.spec.containers[i], c]) +
          object.spec.?initContainers.orValue([]).transformList(i, c, [oldObject.spec.initContainers[i], c]) +
          [[oldObject.spec, object.spec]]).exists(pair, ['cpu', 'memory'].exists(name,
            [pair.map(p, quantity(p.?resources.?requests[?name].orValue('0')))].exists(q, q[1].isGreaterThan(q[0])) ||
            [pair.map(p, quantity(p.?resources.?limits[?name].orValue('0')))].exists(q,
              q[0] != quantity('0') && (q[1] == quantity('0') || q[1].isGreaterThan(q[0])))))
  - name: not-enforced
    expression: |-
      request.?subResource.orValue('') == 'status' ||
      request.userInfo.?groups.orValue([]).exists(group, group in ['stillpod:break-glass']) ||
      !has(oldObject.spec.nodeName) ||
      !(
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]))
- name: enforce.strict.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: stillpod, name: stillpod, path: /validate/strict}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/resize, pods/ephemeralcontainers]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, stillpod]}
    - {key: stillpod.dev/profile, operator: In, values: ["strict"]}
  matchConditions:
  - name: not-the-control-plane
    expression: |-
      !(request.userInfo.username in [
        'system:kube-controller-manager',
        'system:kube-scheduler',
        'system:serviceaccount:kube-system:daemon-set-controller',
        'system:serviceaccount:kube-system:deployment-controller',
        'system:serviceaccount:kube-system:device-taint-eviction-controller',
        'system:serviceaccount:kube-system:disruption-controller',
        'system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:job-controller',
        'system:serviceaccount:kube-system:node-controller',
        'system:serviceaccount:kube-system:pod-garbage-collector',
        'system:serviceaccount:kube-system:replicaset-controller',
        'system:serviceaccount:kube-system:replication-controller',
        'system:serviceaccount:kube-system:resource-claim-controller',
        'system:serviceaccount:kube-system:statefulset-controller',
        'system:serviceaccount:kube-system:storage-version-migrator-controller'])
  - name: not-break-glass
    expression: |-
      !request.userInfo.?groups.orValue([]).exists(group, group in ['stillpod:break-glass'])
  - name: denied-change
    expression: |-
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) ||
        // tolerations
        object.spec.?tolerations != oldObject.spec.?tolerations && (
          size(object.spec.?tolerations.orValue([])) + size(oldObject.spec.?tolerations.orValue([])) > 80 ||
          object.spec.?tolerations.orValue([]).exists(t,
            [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(u,
              u.?key == t.?key && u.?operator == t.?operator && u.?value == t.?value && u.?effect == t.?effect))].exists(alike,
              size(alike[0]) == 0
                ? t.?effect.orValue('NoExecute') == 'NoExecute' &&
                  !(has(t.tolerationSeconds) && t.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'])
                : has(alike[0][0].tolerationSeconds) && (!has(t.tolerationSeconds) || t.tolerationSeconds > alike[0][0].tolerationSeconds) &&
                  (t == alike[1][0] || !(t in alike[0]))))) ||
        // labels
        object.metadata.?labels != oldObject.metadata.?labels && [object, oldObject].exists(pod,
          size(pod.metadata.?labels.orValue({})) > 1000 ||
          pod.metadata.?labels.orValue({}).exists(key, object.metadata.?labels[?key] != oldObject.metadata.?labels[?key] &&
            !(key in ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name']))) ||
        // deadline
        object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds ||
        // debug
        size(object.spec.?ephemeralContainers.orValue([])) != size(oldObject.spec.?ephemeralContainers.orValue([])) ||
        // resize
        request.?subResource.orValue('') == 'resize' && (
          object.spec.containers.transformList(i, c, [oldObject.spec.containers[i], c]) +
          object.spec.?initContainers.orValue([]).transformList(i, c, [oldObject.spec.initContainers[i], c]) +
          [[oldObject.spec, object.spec]]).exists(pair, ['cpu', 'memory'].exists(name,
            [pair.map(p, quantity(p.?resources.?requests[?name].orValue('0')))].exists(q, q[1].isGreaterThan(q[0])) ||
            [pair.map(p, quantity(p.?resources.?limits[?name].orValue('0')))].exists(q,
              q[0] != quantity('0') && (q[1] == quantity('0') || q[1].isGreaterThan(q[0])))))
- name: strict.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: stillpod, name: stillpod, path: /validate/strict}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/status, pods/resize, pods/ephemeralcontainers]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, stillpod]}
    - {key: stillpod.dev/profile, operator: In, values: ["strict"]}
  matchConditions:
  - name: not-the-control-plane
    expression: |-
      !(request.userInfo.username in [
        'system:kube-controller-manager',
        'system:kube-scheduler',
        'system:serviceaccount:kube-system:daemon-set-controller',
        'system:serviceaccount:kube-system:deployment-controller',
        'system:serviceaccount:kube-system:device-taint-eviction-controller',
        'system:serviceaccount:kube-system:disruption-controller',
        'system:serviceaccount:kube-system:generic-garbage-collector',
        'system:serviceaccount:kube-system:job-controller',
        'system:serviceaccount:kube-system:node-controller',
        'system:serviceaccount:kube-system:pod-garbage-collector',
        'system:serviceaccount:kube-system:replicaset-controller',
        'system:serviceaccount:kube-system:replication-controller',
        'system:serviceaccount:kube-system:resource-claim-controller',
        'system:serviceaccount:kube-system:statefulset-controller',
        'system:serviceaccount:kube-system:storage-version-migrator-controller'])
  - name: not-the-pods-node
    expression: |-
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([]))
  - name: guarded-change
    expression: |-
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) ||
        // node-status
        request.?subResource.orValue('') == 'status' && (
          ['podIP', 'podIPs', 'hostIP', 'hostIPs', 'allocatedResources', 'resources'].exists(name, object.status[?name] != oldObject.status[?name]) ||
          ['containerStatuses', 'initContainerStatuses'].exists(list, ['name', 'allocatedResources', 'resources'].exists(name,
            object.status[?list].orValue([]).map(s, s[?name]) != oldObject.status[?list].orValue([]).map(s, s[?name])))) ||
        // tolerations
        object.spec.?tolerations != oldObject.spec.?tolerations && (
          size(object.spec.?tolerations.orValue([])) + size(oldObject.spec.?tolerations.orValue([])) > 80 ||
          object.spec.?tolerations.orValue([]).exists(t,
            [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(u,
              u.?key == t.?key && u.?operator == t.?operator && u.?value == t.?value && u.?effect == t.?effect))].exists(alike,
              size(alike[0]) == 0
                ? t.?effect.orValue('NoExecute') == 'NoExecute' &&
                  !(has(t.tolerationSeconds) && t.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'])
                : has(alike[0][0].tolerationSeconds) && (!has(t.tolerationSeconds) || t.tolerationSeconds > alike[0][0].tolerationSeconds) &&
                  (t == alike[1][0] || !(t in alike[0]))))) ||
        // labels
        object.metadata.?labels != oldObject.metadata.?labels && [object, oldObject].exists(pod,
          size(pod.metadata.?labels.orValue({})) > 1000 ||
          pod.metadata.?labels.orValue({}).exists(key, object.metadata.?labels[?key] != oldObject.metadata.?labels[?key] &&
            !(key in ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name']))) ||
        // deadline
        object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds ||
        // debug
        size(object.spec.?ephemeralContainers.orValue([])) != size(oldObject.spec.?ephemeralContainers.orValue([])) ||
        // resize
        request.?subResource.orValue('') == 'resize' && (
          object.spec.containers.transformList(i, c, [oldObject.spec.containers[i], c]) +
          object.spec.?initContainers.orValue([]).transformList(i, c, [oldObject.spec.initContainers[i], c]) +
          [[oldObject.spec, object.spec]]).exists(pair, ['cpu', 'memory'].exists(name,
            [pair.map(p, quantity(p.?resources.?requests[?name].orValue('0')))].exists(q, q[1].isGreaterThan(q[0])) ||
            [pair.map(p, quantity(p.?resources.?limits[?name].orValue('0')))].exists(q,
              q[0] != quantity('0') && (q[1] == quantity('0') || q[1].isGreaterThan(q[0])))))
  - name: not-enforced
    expression: |-
      request.?subResource.orValue('') == 'status' ||
      request.userInfo.?groups.orValue([]).exists(group, group in ['stillpod:break-glass']) ||
      !(
        // image
        ['containers', 'initContainers'].exists(list,
          object.spec[?list].orValue([]).map(c, c.image) != oldObject.spec[?list].orValue([]).map(c, c.image)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name'].exists(key,
          object.metadata.?labels[?key] != oldObject.metadata.?labels[?key]) ||
        // source-annotations
        ['kubernetes.io/config.hash', 'kubernetes.io/config.seen', 'kubernetes.io/config.source'].exists(key,
          object.metadata.?annotations[?key] != oldObject.metadata.?annotations[?key]) ||
        // tolerations
        object.spec.?tolerations != oldObject.spec.?tolerations && (
          size(object.spec.?tolerations.orValue([])) + size(oldObject.spec.?tolerations.orValue([])) > 80 ||
          object.spec.?tolerations.orValue([]).exists(t,
            [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(u,
              u.?key == t.?key && u.?operator == t.?operator && u.?value == t.?value && u.?effect == t.?effect))].exists(alike,
              size(alike[0]) == 0
                ? t.?effect.orValue('NoExecute') == 'NoExecute' &&
                  !(has(t.tolerationSeconds) && t.?key.orValue('') in ['node.kubernetes.io/not-ready', 'node.kubernetes.io/unreachable'])
                : has(alike[0][0].tolerationSeconds) && (!has(t.tolerationSeconds) || t.tolerationSeconds > alike[0][0].tolerationSeconds) &&
                  (t == alike[1][0] || !(t in alike[0]))))) ||
        // labels
        object.metadata.?labels != oldObject.metadata.?labels && [object, oldObject].exists(pod,
          size(pod.metadata.?labels.orValue({})) > 1000 ||
          pod.metadata.?labels.orValue({}).exists(key, object.metadata.?labels[?key] != oldObject.metadata.?labels[?key] &&
            !(key in ['pod-template-hash', 'controller-revision-hash', 'pod-template-generation', 'statefulset.kubernetes.io/pod-name', 'apps.kubernetes.io/pod-index', 'batch.kubernetes.io/controller-uid', 'batch.kubernetes.io/job-name', 'batch.kubernetes.io/job-completion-index', 'controller-uid', 'job-name']))) ||
        // deadline
        object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds ||
        // debug
        size(object.spec.?ephemeralContainers.orValue([])) != size(oldObject.spec.?ephemeralContainers.orValue([])) ||
        // resize
        request.?subResource.orValue('') == 'resize' && (
          object.spec.containers.transformList(i, c, [oldObject.spec.containers[i], c]) +
          object.spec.?initContainers.orValue([]).transformList(i, c, [oldObject.spec.initContainers[i], c]) +
          [[oldObject.spec, object.spec]]).exists(pair, ['cpu', 'memory'].exists(name,
            [pair.map(p, quantity(p.?resources.?requests[?name].orValue('0')))].exists(q, q[1].isGreaterThan(q[0])) ||
            [pair.map(p, quantity(p.?resources.?limits[?name].orValue('0')))].exists(q,
              q[0] != quantity('0') && (q[1] == quantity('0') || q[1].isGreaterThan(q[0]))))))
