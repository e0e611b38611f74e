---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingWebhookConfiguration
metadata:
  name: stillpod
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
    admissions.enforcer/disabled: "true" # or AKS narrows the namespaceSelector
webhooks:
# The other updates that a guard of advise fires on, to be warned of or recorded. With no answer, they pass.
- name: advise.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/advise}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/status]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: In, values: ["advise"]}
  matchConditions:
  - name: guarded-but-not-denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      has(oldObject.spec.nodeName) &&
      (
        // image, tolerations
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          size([optional.none()].map(always,
            [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
              [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]) > 0 ||
          object.spec.?tolerations != oldObject.spec.?tolerations &&
          (
            size([optional.none()].map(always,
              [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(t, always.orValue(true) && t.?effect.orValue('NoExecute') == 'NoExecute'))].map(pods,
                pods[1].filter(taint, [pods.map(list, list.filter(t, always.orValue(true) && (!has(t.key) || t.?key == taint.?key)))].map(near,
                  taint.?operator.orValue('') in ['Lt', 'Gt'] ? near[0] != near[1] :
                  [near.map(list, list.filter(t, always.orValue(true) && (t.?operator.orValue('') == 'Exists' ||
                    t.?operator.orValue('Equal') == 'Equal' && taint.?operator.orValue('Equal') == 'Equal' && t.?value == taint.?value)))].map(matches,
                    [matches[1][0]].map(after,
                      size(matches[0]) == 0 ? !(after.?key.orValue('') in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] &&
                        after.?operator.orValue('') == 'Exists' && after.?tolerationSeconds.orValue(9223372036854775807) <= 3600) :
                      after.?tolerationSeconds.orValue(9223372036854775807) > 0 &&
                      after.?tolerationSeconds.orValue(9223372036854775807) > matches[0][0].?tolerationSeconds.orValue(9223372036854775807))[0])[0])[0]).map(taint, taint.?key.orValue('')))[0])[0]) > 0)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
        size([oldObject.metadata.?ownerReferences.orValue([])].map(old,
          [object.metadata.?ownerReferences.orValue([])].map(new,
            [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
              (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]) > 0 ||
        // identity-labels
        object.metadata.?labels != oldObject.metadata.?labels &&
        size([oldObject.metadata.?labels.orValue({})].map(old,
          [object.metadata.?labels.orValue({})].map(new,
            ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
        size([oldObject.metadata.?labels.orValue({})].map(old,
          [object.metadata.?labels.orValue({})].map(new,
            ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
        // source-annotations
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
        size([oldObject.metadata.?annotations.orValue({})].map(old,
          [object.metadata.?annotations.orValue({})].map(new,
            ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
          (
            size(["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
            [optional.none()].map(always,
              [[dyn([[oldObject.status], [object.status]]),
               dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
               dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                  pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                  [pair.map(list, list.map(s, always.orValue(true) && true,
                    [dyn(s.?name), dyn(s[?key])]))].map(values,
                    values[0] != values[1])[0] &&
                  (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                    s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                      dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                    values[0] != values[1])[0]))))[0])[0]) > 0)))
# Exactly the updates that protect denies. With no answer, they are refused.
- name: enforce.protect.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/protect}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/status]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: NotIn, values: ["advise", "off", "strict", "upstream", "zz-probe"]}
  matchConditions:
  - name: denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      has(oldObject.spec.nodeName) &&
      !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"]) &&
      (
        // image
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels
        object.metadata.?labels != oldObject.metadata.?labels &&
        size([oldObject.metadata.?labels.orValue({})].map(old,
          [object.metadata.?labels.orValue({})].map(new,
            ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
        // source-annotations
        object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
        object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
        object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source'] ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
          dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
          dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
          dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
          dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
          dyn(object.status).?resources != dyn(oldObject.status).?resources ||
          dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
          dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses)) &&
      [[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
      [user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
      [{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
        'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
        'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
        account in ["tekton-pipelines/tekton-pipelines-controller"] ? {'guards': ["image"], 'match': ['']} : {},
        account.matches("(?s)^(?:.*/vc-.*)$") && caller.ownNamespace ? {'guards': ["image", "identity-labels", "labels", "tolerations", "deadline", "debug", "resize"], 'match': ['']} : {},
        user.username.matches("(?s)^(?:release|ci-.*)$") ? {'match': ["(?s)^(?:.*:2|app|cpu|repair|Secret|podIP.*|pinned)$"]} : {},
        request.namespace.matches("(?s)^(?:shop.*)$") && groups.exists(group, group.matches("(?s)^(?:ops|team-.*)$")) ? {'guards': ["image", "owners", "labels", "node-status"], 'match': ['']} : {}
      ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]].exists(exemptions, (
        // image
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [optional.none()].map(always,
                [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                  [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                    new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
        (
          size([exemptions.map(e, !has(e.guards) || 'owners' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?ownerReferences.orValue([])].map(old,
              [object.metadata.?ownerReferences.orValue([])].map(new,
                [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
                  (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
        // identity-labels
        object.metadata.?labels != oldObject.metadata.?labels &&
        (
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
          (
            size([exemptions.map(e, !has(e.guards) || 'identity-labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.metadata.?labels.orValue({})].map(old,
                [object.metadata.?labels.orValue({})].map(new,
                  ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
        // source-annotations
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
        (
          size([exemptions.map(e, !has(e.guards) || 'source-annotations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?annotations.orValue({})].map(old,
              [object.metadata.?annotations.orValue({})].map(new,
                ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'node-status' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              ["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
              [optional.none()].map(always,
                [[dyn([[oldObject.status], [object.status]]),
                 dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
                 dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                  [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                    pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                  ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                    [pair.map(list, list.map(s, always.orValue(true) && true,
                      [dyn(s.?name), dyn(s[?key])]))].map(values,
                      values[0] != values[1])[0] &&
                    (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                      s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                        dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                      values[0] != values[1])[0]))))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0))))
# The other updates that a guard of protect fires on, to be warned of or recorded. With no answer, they pass.
- name: protect.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/protect}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/ephemeralcontainers, pods/status]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: NotIn, values: ["advise", "off", "strict", "upstream", "zz-probe"]}
  matchConditions:
  - name: guarded-but-not-denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      has(oldObject.spec.nodeName) &&
      (
        // tolerations, deadline, image
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          object.spec.?tolerations != oldObject.spec.?tolerations &&
          (
            size([optional.none()].map(always,
              [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(t, always.orValue(true) && t.?effect.orValue('NoExecute') == 'NoExecute'))].map(pods,
                pods[1].filter(taint, [pods.map(list, list.filter(t, always.orValue(true) && (!has(t.key) || t.?key == taint.?key)))].map(near,
                  taint.?operator.orValue('') in ['Lt', 'Gt'] ? near[0] != near[1] :
                  [near.map(list, list.filter(t, always.orValue(true) && (t.?operator.orValue('') == 'Exists' ||
                    t.?operator.orValue('Equal') == 'Equal' && taint.?operator.orValue('Equal') == 'Equal' && t.?value == taint.?value)))].map(matches,
                    [matches[1][0]].map(after,
                      size(matches[0]) == 0 ? !(after.?key.orValue('') in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] &&
                        after.?operator.orValue('') == 'Exists' && after.?tolerationSeconds.orValue(9223372036854775807) <= 3600) :
                      after.?tolerationSeconds.orValue(9223372036854775807) > 0 &&
                      after.?tolerationSeconds.orValue(9223372036854775807) > matches[0][0].?tolerationSeconds.orValue(9223372036854775807))[0])[0])[0]).map(taint, taint.?key.orValue('')))[0])[0]) > 0) ||
          object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds &&
          size([""]) > 0 ||
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          size([optional.none()].map(always,
            [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
              [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]) > 0) ||
        // labels, identity-labels
        object.metadata.?labels != oldObject.metadata.?labels &&
        (
          size([optional.none()].map(always,
            [oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                  always.orValue(true) && !key.matches("(?s)^(?:)$") && !(key in ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"])))[0])[0])[0]) > 0 ||
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0) ||
        // debug
        request.?subResource.orValue('') == 'ephemeralcontainers' &&
        object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers &&
        size([oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
          object.spec.ephemeralContainers.map(c, !(c.name in stored), c.image))[0]) > 0 ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
        size([oldObject.metadata.?ownerReferences.orValue([])].map(old,
          [object.metadata.?ownerReferences.orValue([])].map(new,
            [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
              (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]) > 0 ||
        // source-annotations
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
        size([oldObject.metadata.?annotations.orValue({})].map(old,
          [object.metadata.?annotations.orValue({})].map(new,
            ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
          (
            size(["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
            [optional.none()].map(always,
              [[dyn([[oldObject.status], [object.status]]),
               dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
               dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                  pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                  [pair.map(list, list.map(s, always.orValue(true) && true,
                    [dyn(s.?name), dyn(s[?key])]))].map(values,
                    values[0] != values[1])[0] &&
                  (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                    s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                      dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                    values[0] != values[1])[0]))))[0])[0]) > 0))) &&
      // and not denied
      !(
        !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"]) &&
        (
          // image
          object.metadata.?generation != oldObject.metadata.?generation &&
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) ||
          // owners
          object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
          // identity-labels
          object.metadata.?labels != oldObject.metadata.?labels &&
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
          // source-annotations
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source'] ||
          // node-status
          request.?subResource.orValue('') == 'status' &&
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses)) &&
        [[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
        [user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
        [{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
          'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
          'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
          account in ["tekton-pipelines/tekton-pipelines-controller"] ? {'guards': ["image"], 'match': ['']} : {},
          account.matches("(?s)^(?:.*/vc-.*)$") && caller.ownNamespace ? {'guards': ["image", "identity-labels", "labels", "tolerations", "deadline", "debug", "resize"], 'match': ['']} : {},
          user.username.matches("(?s)^(?:release|ci-.*)$") ? {'match': ["(?s)^(?:.*:2|app|cpu|repair|Secret|podIP.*|pinned)$"]} : {},
          request.namespace.matches("(?s)^(?:shop.*)$") && groups.exists(group, group.matches("(?s)^(?:ops|team-.*)$")) ? {'guards': ["image", "owners", "labels", "node-status"], 'match': ['']} : {}
        ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]].exists(exemptions, (
          // image
          object.metadata.?generation != oldObject.metadata.?generation &&
          (
            (
              object.spec.containers != oldObject.spec.containers ||
              object.spec.?initContainers != oldObject.spec.?initContainers) &&
            (
              size([exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [optional.none()].map(always,
                  [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                    [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                      new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
          // owners
          object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
          (
            size([exemptions.map(e, !has(e.guards) || 'owners' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.metadata.?ownerReferences.orValue([])].map(old,
                [object.metadata.?ownerReferences.orValue([])].map(new,
                  [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
                    (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          // identity-labels
          object.metadata.?labels != oldObject.metadata.?labels &&
          (
            size([oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
            (
              size([exemptions.map(e, !has(e.guards) || 'identity-labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [oldObject.metadata.?labels.orValue({})].map(old,
                  [object.metadata.?labels.orValue({})].map(new,
                    ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
          // source-annotations
          (
            object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
            object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
            object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'source-annotations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.metadata.?annotations.orValue({})].map(old,
                [object.metadata.?annotations.orValue({})].map(new,
                  ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          // node-status
          request.?subResource.orValue('') == 'status' &&
          (
            (
              dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
              dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
              dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
              dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
              dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
              dyn(object.status).?resources != dyn(oldObject.status).?resources ||
              dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
              dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
            (
              size([exemptions.map(e, !has(e.guards) || 'node-status' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                ["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
                [optional.none()].map(always,
                  [[dyn([[oldObject.status], [object.status]]),
                   dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
                   dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                    [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                      pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                    ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                      [pair.map(list, list.map(s, always.orValue(true) && true,
                        [dyn(s.?name), dyn(s[?key])]))].map(values,
                        values[0] != values[1])[0] &&
                      (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                        s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                          dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                        values[0] != values[1])[0]))))[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)))))
# Exactly the updates that strict denies. With no answer, they are refused.
- name: enforce.strict.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/strict}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/ephemeralcontainers, pods/resize, pods/status]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: In, values: ["strict"]}
  matchConditions:
  - name: denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"]) &&
      (
        // image, tolerations, deadline
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers ||
          object.spec.?tolerations != oldObject.spec.?tolerations ||
          object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
        // identity-labels, labels
        object.metadata.?labels != oldObject.metadata.?labels ||
        // source-annotations
        object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
        object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
        object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source'] ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
          dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
          dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
          dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
          dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
          dyn(object.status).?resources != dyn(oldObject.status).?resources ||
          dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
          dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) ||
        // frozen
        true && object.metadata.?labels != oldObject.metadata.?labels ||
        true && object.metadata.?annotations != oldObject.metadata.?annotations ||
        // debug
        request.?subResource.orValue('') == 'ephemeralcontainers' &&
        object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers ||
        // resize
        request.?subResource.orValue('') == 'resize' &&
        (
          object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers ||
          object.spec.?resources != oldObject.spec.?resources)) &&
      [[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
      [user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
      [{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
        'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
        'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
        caller.self ? {'guards': ["labels"], 'match': ["(?s)^(?:role|spilo-role|critical-operation|postgres-operator\\.crunchydata\\.com/role)$"]} : {},
        account in ["tekton-pipelines/tekton-pipelines-controller"] ? {'guards': ["image"], 'match': ['']} : {},
        account.matches("(?s)^(?:.*/vc-.*)$") && caller.ownNamespace ? {'guards': ["image", "identity-labels", "labels", "tolerations", "deadline", "debug", "resize"], 'match': ['']} : {},
        user.username.matches("(?s)^(?:release|ci-.*)$") ? {'match': ["(?s)^(?:.*:2|app|cpu|repair|Secret|podIP.*|pinned)$"]} : {},
        request.namespace.matches("(?s)^(?:shop.*)$") && groups.exists(group, group.matches("(?s)^(?:ops|team-.*)$")) ? {'guards': ["image", "owners", "labels", "node-status"], 'match': ['']} : {},
        caller.ownNode && account.matches("(?s)^(?:tools/.*)$") ? {'guards': ["frozen", "tolerations"], 'match': ['']} : {}
      ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]].exists(exemptions, (
        // image, tolerations, deadline
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [optional.none()].map(always,
                [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                  [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                    new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          object.spec.?tolerations != oldObject.spec.?tolerations &&
          (
            size([exemptions.map(e, !has(e.guards) || 'tolerations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [optional.none()].map(always,
                [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(t, always.orValue(true) && t.?effect.orValue('NoExecute') == 'NoExecute'))].map(pods,
                  pods[1].filter(taint, [pods.map(list, list.filter(t, always.orValue(true) && (!has(t.key) || t.?key == taint.?key)))].map(near,
                    taint.?operator.orValue('') in ['Lt', 'Gt'] ? near[0] != near[1] :
                    [near.map(list, list.filter(t, always.orValue(true) && (t.?operator.orValue('') == 'Exists' ||
                      t.?operator.orValue('Equal') == 'Equal' && taint.?operator.orValue('Equal') == 'Equal' && t.?value == taint.?value)))].map(matches,
                      [matches[1][0]].map(after,
                        size(matches[0]) == 0 ? !(after.?key.orValue('') in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] &&
                          after.?operator.orValue('') == 'Exists' && after.?tolerationSeconds.orValue(9223372036854775807) <= 3600) :
                        after.?tolerationSeconds.orValue(9223372036854775807) > 0 &&
                        after.?tolerationSeconds.orValue(9223372036854775807) > matches[0][0].?tolerationSeconds.orValue(9223372036854775807))[0])[0])[0]).map(taint, taint.?key.orValue('')))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds &&
          (
            size([exemptions.map(e, !has(e.guards) || 'deadline' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [""]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
        (
          size([exemptions.map(e, !has(e.guards) || 'owners' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?ownerReferences.orValue([])].map(old,
              [object.metadata.?ownerReferences.orValue([])].map(new,
                [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
                  (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
        // identity-labels, labels
        object.metadata.?labels != oldObject.metadata.?labels &&
        (
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
          (
            size([exemptions.map(e, !has(e.guards) || 'identity-labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.metadata.?labels.orValue({})].map(old,
                [object.metadata.?labels.orValue({})].map(new,
                  ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          size([exemptions.map(e, !has(e.guards) || 'labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [optional.none()].map(always,
              [oldObject.metadata.?labels.orValue({})].map(old,
                [object.metadata.?labels.orValue({})].map(new,
                  (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                    always.orValue(true) && !key.matches("(?s)^(?:pinned|pinned\\.example\\.com/.*)$") && !(key in ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"])))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
        // source-annotations
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
        (
          size([exemptions.map(e, !has(e.guards) || 'source-annotations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?annotations.orValue({})].map(old,
              [object.metadata.?annotations.orValue({})].map(new,
                ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'node-status' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              ["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
              [optional.none()].map(always,
                [[dyn([[oldObject.status], [object.status]]),
                 dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
                 dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                  [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                    pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                  ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                    [pair.map(list, list.map(s, always.orValue(true) && true,
                      [dyn(s.?name), dyn(s[?key])]))].map(values,
                      values[0] != values[1])[0] &&
                    (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                      s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                        dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                      values[0] != values[1])[0]))))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
        // frozen
        (
          true && object.metadata.?labels != oldObject.metadata.?labels ||
          true && object.metadata.?annotations != oldObject.metadata.?annotations) &&
        (
          size([exemptions.map(e, !has(e.guards) || 'frozen' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            (true && object.metadata.?labels != oldObject.metadata.?labels ?
              [optional.none()].map(always,
                [oldObject.metadata.?labels.orValue({})].map(old,
                  [object.metadata.?labels.orValue({})].map(new,
                    (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                      always.orValue(true) && key.matches("(?s)^(?:pinned|pinned\\.example\\.com/.*)$")))[0])[0])[0] : []) +
            (true && object.metadata.?annotations != oldObject.metadata.?annotations ?
              [optional.none()].map(always,
                [oldObject.metadata.?annotations.orValue({})].map(old,
                  [object.metadata.?annotations.orValue({})].map(new,
                    (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                      always.orValue(true) && key.matches("(?s)^(?:devices\\.example\\.com/.*)$")))[0])[0])[0] : [])
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
        // debug
        request.?subResource.orValue('') == 'ephemeralcontainers' &&
        (
          object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers &&
          (
            size([exemptions.map(e, !has(e.guards) || 'debug' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
                object.spec.ephemeralContainers.map(c, !(c.name in stored), c.image))[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
        // resize
        request.?subResource.orValue('') == 'resize' &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers ||
            object.spec.?resources != oldObject.spec.?resources) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'resize' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [optional.none()].map(always,
                [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                  [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                    [new.transformList(i, c, always.orValue(true) && c.?resources != old[i].?resources, [dyn(old[i]), dyn(c)]) + [[dyn(oldObject.spec), dyn(object.spec)]]].map(pairs,
                      ["cpu", "memory"].filter(key, pairs.exists(pair,
                        [pair.map(side, quantity(side.?resources.?requests[?key].orValue('0')))].map(amounts,
                          amounts[1].isGreaterThan(amounts[0]))[0] ||
                        [pair.map(side, quantity(side.?resources.?limits[?key].orValue('0')))].map(amounts,
                          amounts[0] != quantity('0') && (amounts[1] == quantity('0') || amounts[1].isGreaterThan(amounts[0])))[0])))[0])[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0))))
# The other updates that a guard of strict fires on, to be warned of or recorded. With no answer, they pass.
- name: strict.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/strict}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods, pods/ephemeralcontainers, pods/resize, pods/status]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: In, values: ["strict"]}
  matchConditions:
  - name: guarded-but-not-denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      (
        // image, tolerations, deadline
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          size([optional.none()].map(always,
            [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
              [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]) > 0 ||
          object.spec.?tolerations != oldObject.spec.?tolerations &&
          (
            size([optional.none()].map(always,
              [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(t, always.orValue(true) && t.?effect.orValue('NoExecute') == 'NoExecute'))].map(pods,
                pods[1].filter(taint, [pods.map(list, list.filter(t, always.orValue(true) && (!has(t.key) || t.?key == taint.?key)))].map(near,
                  taint.?operator.orValue('') in ['Lt', 'Gt'] ? near[0] != near[1] :
                  [near.map(list, list.filter(t, always.orValue(true) && (t.?operator.orValue('') == 'Exists' ||
                    t.?operator.orValue('Equal') == 'Equal' && taint.?operator.orValue('Equal') == 'Equal' && t.?value == taint.?value)))].map(matches,
                    [matches[1][0]].map(after,
                      size(matches[0]) == 0 ? !(after.?key.orValue('') in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] &&
                        after.?operator.orValue('') == 'Exists' && after.?tolerationSeconds.orValue(9223372036854775807) <= 3600) :
                      after.?tolerationSeconds.orValue(9223372036854775807) > 0 &&
                      after.?tolerationSeconds.orValue(9223372036854775807) > matches[0][0].?tolerationSeconds.orValue(9223372036854775807))[0])[0])[0]).map(taint, taint.?key.orValue('')))[0])[0]) > 0) ||
          object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds &&
          size([""]) > 0) ||
        // owners
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
        size([oldObject.metadata.?ownerReferences.orValue([])].map(old,
          [object.metadata.?ownerReferences.orValue([])].map(new,
            [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
              (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]) > 0 ||
        // identity-labels, labels
        object.metadata.?labels != oldObject.metadata.?labels &&
        (
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
          size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
          size([optional.none()].map(always,
            [oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                  always.orValue(true) && !key.matches("(?s)^(?:pinned|pinned\\.example\\.com/.*)$") && !(key in ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"])))[0])[0])[0]) > 0) ||
        // source-annotations
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
        size([oldObject.metadata.?annotations.orValue({})].map(old,
          [object.metadata.?annotations.orValue({})].map(new,
            ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 ||
        // node-status
        request.?subResource.orValue('') == 'status' &&
        (
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
          (
            size(["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
            [optional.none()].map(always,
              [[dyn([[oldObject.status], [object.status]]),
               dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
               dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                  pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                  [pair.map(list, list.map(s, always.orValue(true) && true,
                    [dyn(s.?name), dyn(s[?key])]))].map(values,
                    values[0] != values[1])[0] &&
                  (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                    s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                      dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                    values[0] != values[1])[0]))))[0])[0]) > 0)) ||
        // frozen
        (
          true && object.metadata.?labels != oldObject.metadata.?labels ||
          true && object.metadata.?annotations != oldObject.metadata.?annotations) &&
        size((true && object.metadata.?labels != oldObject.metadata.?labels ?
          [optional.none()].map(always,
            [oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                  always.orValue(true) && key.matches("(?s)^(?:pinned|pinned\\.example\\.com/.*)$")))[0])[0])[0] : []) +
        (true && object.metadata.?annotations != oldObject.metadata.?annotations ?
          [optional.none()].map(always,
            [oldObject.metadata.?annotations.orValue({})].map(old,
              [object.metadata.?annotations.orValue({})].map(new,
                (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                  always.orValue(true) && key.matches("(?s)^(?:devices\\.example\\.com/.*)$")))[0])[0])[0] : [])) > 0 ||
        // debug
        request.?subResource.orValue('') == 'ephemeralcontainers' &&
        object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers &&
        size([oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
          object.spec.ephemeralContainers.map(c, !(c.name in stored), c.image))[0]) > 0 ||
        // resize
        request.?subResource.orValue('') == 'resize' &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers ||
            object.spec.?resources != oldObject.spec.?resources) &&
          (
            size([optional.none()].map(always,
              [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                  [new.transformList(i, c, always.orValue(true) && c.?resources != old[i].?resources, [dyn(old[i]), dyn(c)]) + [[dyn(oldObject.spec), dyn(object.spec)]]].map(pairs,
                    ["cpu", "memory"].filter(key, pairs.exists(pair,
                      [pair.map(side, quantity(side.?resources.?requests[?key].orValue('0')))].map(amounts,
                        amounts[1].isGreaterThan(amounts[0]))[0] ||
                      [pair.map(side, quantity(side.?resources.?limits[?key].orValue('0')))].map(amounts,
                        amounts[0] != quantity('0') && (amounts[1] == quantity('0') || amounts[1].isGreaterThan(amounts[0])))[0])))[0])[0])[0])[0]) > 0))) &&
      // and not denied
      !(
        !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"]) &&
        (
          // image, tolerations, deadline
          object.metadata.?generation != oldObject.metadata.?generation &&
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers ||
            object.spec.?tolerations != oldObject.spec.?tolerations ||
            object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds) ||
          // owners
          object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences ||
          // identity-labels, labels
          object.metadata.?labels != oldObject.metadata.?labels ||
          // source-annotations
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source'] ||
          // node-status
          request.?subResource.orValue('') == 'status' &&
          (
            dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
            dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
            dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
            dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
            dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
            dyn(object.status).?resources != dyn(oldObject.status).?resources ||
            dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
            dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) ||
          // frozen
          true && object.metadata.?labels != oldObject.metadata.?labels ||
          true && object.metadata.?annotations != oldObject.metadata.?annotations ||
          // debug
          request.?subResource.orValue('') == 'ephemeralcontainers' &&
          object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers ||
          // resize
          request.?subResource.orValue('') == 'resize' &&
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers ||
            object.spec.?resources != oldObject.spec.?resources)) &&
        [[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
        [user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
        [{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
          'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
          'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
          caller.self ? {'guards': ["labels"], 'match': ["(?s)^(?:role|spilo-role|critical-operation|postgres-operator\\.crunchydata\\.com/role)$"]} : {},
          account in ["tekton-pipelines/tekton-pipelines-controller"] ? {'guards': ["image"], 'match': ['']} : {},
          account.matches("(?s)^(?:.*/vc-.*)$") && caller.ownNamespace ? {'guards': ["image", "identity-labels", "labels", "tolerations", "deadline", "debug", "resize"], 'match': ['']} : {},
          user.username.matches("(?s)^(?:release|ci-.*)$") ? {'match': ["(?s)^(?:.*:2|app|cpu|repair|Secret|podIP.*|pinned)$"]} : {},
          request.namespace.matches("(?s)^(?:shop.*)$") && groups.exists(group, group.matches("(?s)^(?:ops|team-.*)$")) ? {'guards': ["image", "owners", "labels", "node-status"], 'match': ['']} : {},
          caller.ownNode && account.matches("(?s)^(?:tools/.*)$") ? {'guards': ["frozen", "tolerations"], 'match': ['']} : {}
        ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]].exists(exemptions, (
          // image, tolerations, deadline
          object.metadata.?generation != oldObject.metadata.?generation &&
          (
            (
              object.spec.containers != oldObject.spec.containers ||
              object.spec.?initContainers != oldObject.spec.?initContainers) &&
            (
              size([exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [optional.none()].map(always,
                  [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                    [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                      new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
            object.spec.?tolerations != oldObject.spec.?tolerations &&
            (
              size([exemptions.map(e, !has(e.guards) || 'tolerations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [optional.none()].map(always,
                  [[oldObject, object].map(pod, pod.spec.?tolerations.orValue([]).filter(t, always.orValue(true) && t.?effect.orValue('NoExecute') == 'NoExecute'))].map(pods,
                    pods[1].filter(taint, [pods.map(list, list.filter(t, always.orValue(true) && (!has(t.key) || t.?key == taint.?key)))].map(near,
                      taint.?operator.orValue('') in ['Lt', 'Gt'] ? near[0] != near[1] :
                      [near.map(list, list.filter(t, always.orValue(true) && (t.?operator.orValue('') == 'Exists' ||
                        t.?operator.orValue('Equal') == 'Equal' && taint.?operator.orValue('Equal') == 'Equal' && t.?value == taint.?value)))].map(matches,
                        [matches[1][0]].map(after,
                          size(matches[0]) == 0 ? !(after.?key.orValue('') in ["node.kubernetes.io/not-ready", "node.kubernetes.io/unreachable"] &&
                            after.?operator.orValue('') == 'Exists' && after.?tolerationSeconds.orValue(9223372036854775807) <= 3600) :
                          after.?tolerationSeconds.orValue(9223372036854775807) > 0 &&
                          after.?tolerationSeconds.orValue(9223372036854775807) > matches[0][0].?tolerationSeconds.orValue(9223372036854775807))[0])[0])[0]).map(taint, taint.?key.orValue('')))[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
            object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds &&
            (
              size([exemptions.map(e, !has(e.guards) || 'deadline' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [""]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
          // owners
          object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences &&
          (
            size([exemptions.map(e, !has(e.guards) || 'owners' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.metadata.?ownerReferences.orValue([])].map(old,
                [object.metadata.?ownerReferences.orValue([])].map(new,
                  [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
                    (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          // identity-labels, labels
          object.metadata.?labels != oldObject.metadata.?labels &&
          (
            size([oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0 &&
            (
              size([exemptions.map(e, !has(e.guards) || 'identity-labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [oldObject.metadata.?labels.orValue({})].map(old,
                  [object.metadata.?labels.orValue({})].map(new,
                    ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
            size([exemptions.map(e, !has(e.guards) || 'labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [optional.none()].map(always,
                [oldObject.metadata.?labels.orValue({})].map(old,
                  [object.metadata.?labels.orValue({})].map(new,
                    (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                      always.orValue(true) && !key.matches("(?s)^(?:pinned|pinned\\.example\\.com/.*)$") && !(key in ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"])))[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          // source-annotations
          (
            object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
            object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
            object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source']) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'source-annotations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [oldObject.metadata.?annotations.orValue({})].map(old,
                [object.metadata.?annotations.orValue({})].map(new,
                  ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          // node-status
          request.?subResource.orValue('') == 'status' &&
          (
            (
              dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
              dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
              dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
              dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
              dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
              dyn(object.status).?resources != dyn(oldObject.status).?resources ||
              dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
              dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) &&
            (
              size([exemptions.map(e, !has(e.guards) || 'node-status' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                ["podIP", "podIPs", "hostIP", "hostIPs"].filter(key, dyn(object.status)[?key] != dyn(oldObject.status)[?key]) +
                [optional.none()].map(always,
                  [[dyn([[oldObject.status], [object.status]]),
                   dyn([oldObject, object].map(pod, pod.status.?initContainerStatuses.orValue([]))),
                   dyn([oldObject, object].map(pod, pod.status.?containerStatuses.orValue([])))].map(pair, pair[0] != pair[1],
                    [pair[0].map(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources)), s.?name.orValue(''))].map(names,
                      pair.map(list, list.filter(s, always.orValue(true) && (has(s.resources) || has(s.allocatedResources) || s.?name.orValue('') in names))))[0])].map(pairs,
                    ["allocatedResources", "resources"].filter(key, pairs.exists(pair,
                      [pair.map(list, list.map(s, always.orValue(true) && true,
                        [dyn(s.?name), dyn(s[?key])]))].map(values,
                        values[0] != values[1])[0] &&
                      (pair[0] + pair[1]).exists(c, key in c && [pair.map(list, list.map(s, always.orValue(true) && s.?name == c.?name,
                        s[?key].optMap(v, (key == 'resources' ? [v.?requests.orValue({}), v.?limits.orValue({})] : [v]).map(list,
                          dyn(list.transformMap(name, amount, quantity(amount)))) + [dyn(v.?claims)])))].map(values,
                        values[0] != values[1])[0]))))[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
          // frozen
          (
            true && object.metadata.?labels != oldObject.metadata.?labels ||
            true && object.metadata.?annotations != oldObject.metadata.?annotations) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'frozen' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              (true && object.metadata.?labels != oldObject.metadata.?labels ?
                [optional.none()].map(always,
                  [oldObject.metadata.?labels.orValue({})].map(old,
                    [object.metadata.?labels.orValue({})].map(new,
                      (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                        always.orValue(true) && key.matches("(?s)^(?:pinned|pinned\\.example\\.com/.*)$")))[0])[0])[0] : []) +
              (true && object.metadata.?annotations != oldObject.metadata.?annotations ?
                [optional.none()].map(always,
                  [oldObject.metadata.?annotations.orValue({})].map(old,
                    [object.metadata.?annotations.orValue({})].map(new,
                      (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                        always.orValue(true) && key.matches("(?s)^(?:devices\\.example\\.com/.*)$")))[0])[0])[0] : [])
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0) ||
          // debug
          request.?subResource.orValue('') == 'ephemeralcontainers' &&
          (
            object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers &&
            (
              size([exemptions.map(e, !has(e.guards) || 'debug' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
                  object.spec.ephemeralContainers.map(c, !(c.name in stored), c.image))[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)) ||
          // resize
          request.?subResource.orValue('') == 'resize' &&
          (
            (
              object.spec.containers != oldObject.spec.containers ||
              object.spec.?initContainers != oldObject.spec.?initContainers ||
              object.spec.?resources != oldObject.spec.?resources) &&
            (
              size([exemptions.map(e, !has(e.guards) || 'resize' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [optional.none()].map(always,
                  [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                    [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                      [new.transformList(i, c, always.orValue(true) && c.?resources != old[i].?resources, [dyn(old[i]), dyn(c)]) + [[dyn(oldObject.spec), dyn(object.spec)]]].map(pairs,
                        ["cpu", "memory"].filter(key, pairs.exists(pair,
                          [pair.map(side, quantity(side.?resources.?requests[?key].orValue('0')))].map(amounts,
                            amounts[1].isGreaterThan(amounts[0]))[0] ||
                          [pair.map(side, quantity(side.?resources.?limits[?key].orValue('0')))].map(amounts,
                            amounts[0] != quantity('0') && (amounts[1] == quantity('0') || amounts[1].isGreaterThan(amounts[0])))[0])))[0])[0])[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)))))
# Exactly the updates that zz-probe denies. With no answer, they are refused.
- name: enforce.zz-probe.stillpod.dev
  failurePolicy: Fail
  timeoutSeconds: 3
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/zz-probe}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: In, values: ["zz-probe"]}
  matchConditions:
  - name: denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"]) &&
      (
        // image
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers)) &&
      [[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
      [user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
      [{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
        'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
        'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
        account in ["tekton-pipelines/tekton-pipelines-controller"] ? {'guards': ["image"], 'match': ['']} : {},
        account.matches("(?s)^(?:.*/vc-.*)$") && caller.ownNamespace ? {'guards': ["image", "identity-labels", "labels", "tolerations", "deadline", "debug", "resize"], 'match': ['']} : {},
        user.username.matches("(?s)^(?:release|ci-.*)$") ? {'match': ["(?s)^(?:.*:2|app|cpu|repair|Secret|podIP.*|pinned)$"]} : {},
        request.namespace.matches("(?s)^(?:shop.*)$") && groups.exists(group, group.matches("(?s)^(?:ops|team-.*)$")) ? {'guards': ["image", "owners", "labels", "node-status"], 'match': ['']} : {}
      ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]].exists(exemptions, (
        // image
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          (
            size([exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
              [optional.none()].map(always,
                [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                  [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                    new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
            ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0))))
# The other updates that a guard of zz-probe fires on, to be warned of or recorded. With no answer, they pass.
- name: zz-probe.stillpod.dev
  failurePolicy: Ignore
  timeoutSeconds: 2
  sideEffects: None
  admissionReviewVersions: [v1]
  clientConfig:
    service: {namespace: "stillpod", name: stillpod, path: /validate/zz-probe}
  rules:
  - operations: [UPDATE]
    apiGroups: [""]
    apiVersions: [v1]
    resources: [pods]
  namespaceSelector:
    matchExpressions:
    - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
    - {key: stillpod.dev/profile, operator: In, values: ["zz-probe"]}
  matchConditions:
  - name: guarded-but-not-denied
    expression: |-
      // not the pod's own node, reporting
      !(request.?subResource.orValue('') == 'status' && has(oldObject.spec.nodeName) &&
        request.userInfo.username == 'system:node:' + oldObject.spec.nodeName && 'system:nodes' in request.userInfo.?groups.orValue([])) &&
      // not the control plane
      !(request.userInfo.username in ["system:kube-controller-manager",
        "system:kube-scheduler",
        "system:serviceaccount:kube-system:daemon-set-controller",
        "system:serviceaccount:kube-system:deployment-controller",
        "system:serviceaccount:kube-system:device-taint-eviction-controller",
        "system:serviceaccount:kube-system:disruption-controller",
        "system:serviceaccount:kube-system:generic-garbage-collector",
        "system:serviceaccount:kube-system:job-controller",
        "system:serviceaccount:kube-system:node-controller",
        "system:serviceaccount:kube-system:pod-garbage-collector",
        "system:serviceaccount:kube-system:replicaset-controller",
        "system:serviceaccount:kube-system:replication-controller",
        "system:serviceaccount:kube-system:resource-claim-controller",
        "system:serviceaccount:kube-system:statefulset-controller",
        "system:serviceaccount:kube-system:storage-version-migrator-controller"]) &&
      (
        // deadline, image
        object.metadata.?generation != oldObject.metadata.?generation &&
        (
          object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds &&
          size([""]) > 0 ||
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers) &&
          size([optional.none()].map(always,
            [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
              [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]) > 0)) &&
      // and not denied
      !(
        !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"]) &&
        (
          // image
          object.metadata.?generation != oldObject.metadata.?generation &&
          (
            object.spec.containers != oldObject.spec.containers ||
            object.spec.?initContainers != oldObject.spec.?initContainers)) &&
        [[request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
        [user.username.matches('^system:serviceaccount:[^:/]*:[^:/]*$') ? user.username.substring(22).replace(':', '/') : ''].map(account,
        [{'self': user.?extra[?'authentication.kubernetes.io/pod-uid'].orValue([]) == [dyn(oldObject.metadata).uid],
          'ownNode': has(oldObject.spec.nodeName) && user.?extra[?'authentication.kubernetes.io/node-name'].orValue([]) == [oldObject.spec.nodeName],
          'ownNamespace': account.startsWith(request.namespace + '/')}].map(caller, [
          account in ["tekton-pipelines/tekton-pipelines-controller"] ? {'guards': ["image"], 'match': ['']} : {},
          account.matches("(?s)^(?:.*/vc-.*)$") && caller.ownNamespace ? {'guards': ["image", "identity-labels", "labels", "tolerations", "deadline", "debug", "resize"], 'match': ['']} : {},
          user.username.matches("(?s)^(?:release|ci-.*)$") ? {'match': ["(?s)^(?:.*:2|app|cpu|repair|Secret|podIP.*|pinned)$"]} : {},
          request.namespace.matches("(?s)^(?:shop.*)$") && groups.exists(group, group.matches("(?s)^(?:ops|team-.*)$")) ? {'guards': ["image", "owners", "labels", "node-status"], 'match': ['']} : {}
        ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]].exists(exemptions, (
          // image
          object.metadata.?generation != oldObject.metadata.?generation &&
          (
            (
              object.spec.containers != oldObject.spec.containers ||
              object.spec.?initContainers != oldObject.spec.?initContainers) &&
            (
              size([exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
                [optional.none()].map(always,
                  [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                    [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                      new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
              ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]) > 0)))))
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: stillpod-namespaces
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
    stillpod.dev/profiles: "{\"default\":\"protect\",\"denies\":{\"advise\":[],\"off\":[],\"protect\":[\"image\",\"owners\",\"identity-labels\",\"source-annotations\",\"node-status\"],\"strict\":[\"image\",\"owners\",\"identity-labels\",\"source-annotations\",\"node-status\",\"frozen\",\"tolerations\",\"labels\",\"deadline\",\"debug\",\"resize\"],\"upstream\":[],\"zz-probe\":[\"image\"]},\"excluded\":[\"kube-system\",\"stillpod\"]}"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    # Both subresources can change labels.
    - operations: [CREATE, UPDATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources: [namespaces, namespaces/finalize, namespaces/status]
  matchConditions:
  - name: label-changed
    expression: |-
      object.metadata.?labels[?'stillpod.dev/profile'] !=
        (oldObject == null ? optional.none() : oldObject.metadata.?labels[?'stillpod.dev/profile']) &&
      !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"])
  variables:
  - name: profile
    expression: |-
      object.metadata.?labels[?'stillpod.dev/profile'].orValue("protect")
  validations:
  - expression: |-
      variables.profile in ["advise", "off", "protect", "strict", "upstream", "zz-probe"]
    reason: Forbidden # kubectl apply --force would answer Invalid by deleting the namespace.
    message: "stillpod: the label stillpod.dev/profile names no profile; choose from advise, off, protect, strict, upstream, zz-probe"
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: stillpod-namespaces
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
spec:
  policyName: stillpod-namespaces
  validationActions: [Deny]
