---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: stillpod-enforce
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
spec:
  failurePolicy: Fail
  matchConstraints:
    resourceRules:
    - operations: [UPDATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources: [pods, pods/ephemeralcontainers, pods/resize, pods/status]
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
      - {key: stillpod.dev/profile, operator: NotIn, values: ["advise", "off", "upstream"]}
  matchConditions:
  - name: guarded-fields-changed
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
      !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"])
  variables:
  - name: profile
    expression: |-
      [namespaceObject.metadata.?labels[?'stillpod.dev/profile'].orValue('')].map(label,
        label in ["advise", "off", "protect", "strict", "upstream", "zz-probe"] ? label : "protect")[0]
  - name: frozen
    expression: |-
      variables.profile == "strict" ? ["(?s)^(?:pinned|pinned\\.example\\.com/.*)$", "(?s)^(?:devices\\.example\\.com/.*)$"] :
      ['^$', '^$']
  - name: exemptions
    expression: |-
      [request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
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
      ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]
  # Each of these words what the guards with that action have found, and is empty if that is nothing.
  - name: deny
    expression: |-
      [variables.profile].map(profile, !has(oldObject.spec.nodeName) && !(profile in ["strict", "zz-probe"]) ? '' :
        // image
        (!(profile in ["protect", "strict", "zz-probe"] &&
        object.metadata.?generation != oldObject.metadata.?generation) ? '' :
          !(object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [optional.none()].map(always,
              [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                  new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard image: ' + [string(keys[0])].map(key, 'container ' + [optional.none()].map(always,
              [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                  new.transformList(i, c, always.orValue(true) && c.image != old[i].image && c.image == key, c.name))[0])[0])[0][0] + ' goes to ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put the new image in the pod's workload, or recreate the pod.")[0]) +
        // owners
        (!(profile in ["protect", "strict"] &&
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'owners' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?ownerReferences.orValue([])].map(old,
              [object.metadata.?ownerReferences.orValue([])].map(new,
                [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
                  (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard owners: ' + [string(keys[0])].map(key, 'an owner of kind ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave owners to the controllers; to keep a workload's pods, use kubectl delete --cascade=orphan.")[0]) +
        // identity-labels
        (!(profile in ["protect", "strict"] &&
        object.metadata.?labels != oldObject.metadata.?labels) ? '' :
          !(size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'identity-labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard identity-labels: ' + [string(keys[0])].map(key, 'label ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave this label to the controller; for a fresh pod, delete this one.")[0]) +
        // source-annotations
        (!(profile in ["protect", "strict"] &&
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source'])) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'source-annotations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?annotations.orValue({})].map(old,
              [object.metadata.?annotations.orValue({})].map(new,
                ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard source-annotations: ' + [string(keys[0])].map(key, 'annotation ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave this annotation to the kubelet.")[0]) +
        // node-status
        (!(profile in ["protect", "strict"] &&
        request.?subResource.orValue('') == 'status') ? '' :
          !(dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
          dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
          dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
          dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
          dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
          dyn(object.status).?resources != dyn(oldObject.status).?resources ||
          dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
          dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'node-status' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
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
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard node-status: ' + [string(keys[0])].map(key, key + ' in the status')[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave this field to the kubelet, and patch only the part of the status that is yours.")[0]) +
        // frozen
        (!(profile in ["strict"] &&
        (
          true && object.metadata.?labels != oldObject.metadata.?labels ||
          true && object.metadata.?annotations != oldObject.metadata.?annotations)) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'frozen' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            (true && object.metadata.?labels != oldObject.metadata.?labels ?
              [optional.none()].map(always,
                [oldObject.metadata.?labels.orValue({})].map(old,
                  [object.metadata.?labels.orValue({})].map(new,
                    (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                      always.orValue(true) && key.matches(variables.frozen[0])))[0])[0])[0] : []) +
            (true && object.metadata.?annotations != oldObject.metadata.?annotations ?
              [optional.none()].map(always,
                [oldObject.metadata.?annotations.orValue({})].map(old,
                  [object.metadata.?annotations.orValue({})].map(new,
                    (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                      always.orValue(true) && key.matches(variables.frozen[1])))[0])[0])[0] : [])
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard frozen: ' + [string(keys[0])].map(key, 'key ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put the change in the pod's workload, or recreate the pod.")[0]) +
        // tolerations
        (!(profile in ["strict"] &&
        object.metadata.?generation != oldObject.metadata.?generation) ? '' :
          !(object.spec.?tolerations != oldObject.spec.?tolerations) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'tolerations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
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
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard tolerations: ' + [string(keys[0])].map(key, 'a longer stay under ' + (key == '' ? 'every taint' : 'the taint ' + key))[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put the toleration in the pod's workload, or recreate the pod.")[0]) +
        // labels
        (!(profile in ["strict"] &&
        object.metadata.?labels != oldObject.metadata.?labels) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [optional.none()].map(always,
              [oldObject.metadata.?labels.orValue({})].map(old,
                [object.metadata.?labels.orValue({})].map(new,
                  (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                    always.orValue(true) && !key.matches(variables.frozen[0]) && !(key in ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"])))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard labels: ' + [string(keys[0])].map(key, 'label ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put labels in the pod's workload, since changing one can take the pod out of its ReplicaSet or Service; to refuse this for a selector label, list it under frozen in the policy.")[0]) +
        // deadline
        (!(profile in ["strict"] &&
        object.metadata.?generation != oldObject.metadata.?generation) ? '' :
          !(object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'deadline' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [""]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard deadline: ' + [string(keys[0])].map(key, 'activeDeadlineSeconds is set or lowered')[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: to stop the pod, evict or delete it.")[0]) +
        // debug
        (!(profile in ["strict"] &&
        request.?subResource.orValue('') == 'ephemeralcontainers') ? '' :
          !(object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'debug' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
              object.spec.ephemeralContainers.map(c, !(c.name in stored), c.image))[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard debug: ' + [string(keys[0])].map(key, 'debug container ' + [oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
              object.spec.ephemeralContainers.map(c, !(c.name in stored) && c.image == key, c.name))[0][0] + ' runs ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: debug a copy of the pod (kubectl debug --copy-to), or use a debug image that the cluster's policy exempts.")[0]) +
        // resize
        (!(profile in ["strict"] &&
        request.?subResource.orValue('') == 'resize') ? '' :
          !(object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers ||
          object.spec.?resources != oldObject.spec.?resources) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'resize' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [optional.none()].map(always,
              [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                  [new.transformList(i, c, always.orValue(true) && c.?resources != old[i].?resources, [dyn(old[i]), dyn(c)]) + [[dyn(oldObject.spec), dyn(object.spec)]]].map(pairs,
                    ["cpu", "memory"].filter(key, pairs.exists(pair,
                      [pair.map(side, quantity(side.?resources.?requests[?key].orValue('0')))].map(amounts,
                        amounts[1].isGreaterThan(amounts[0]))[0] ||
                      [pair.map(side, quantity(side.?resources.?limits[?key].orValue('0')))].map(amounts,
                        amounts[0] != quantity('0') && (amounts[1] == quantity('0') || amounts[1].isGreaterThan(amounts[0])))[0])))[0])[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard resize: ' + [string(keys[0])].map(key, key + ' grows')[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put the new resources in the pod's workload, or recreate the pod.")[0]))[0]
  validations:
  - expression: variables.deny == ''
    reason: Forbidden
    message: stillpod refuses this change; make it in the pod's workload, or recreate the pod
    messageExpression: |-
      "stillpod's profile " + variables.profile + " refuses this change." + variables.deny
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: stillpod-enforce
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
spec:
  policyName: stillpod-enforce
  validationActions: [Deny]
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicy
metadata:
  name: stillpod-report
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
spec:
  failurePolicy: Ignore
  matchConstraints:
    resourceRules:
    - operations: [UPDATE]
      apiGroups: [""]
      apiVersions: [v1]
      resources: [pods, pods/ephemeralcontainers, pods/status]
    namespaceSelector:
      matchExpressions:
      - {key: kubernetes.io/metadata.name, operator: NotIn, values: ["kube-system", "stillpod"]}
      - {key: stillpod.dev/profile, operator: NotIn, values: ["off", "strict", "upstream"]}
  matchConditions:
  - name: guarded-fields-changed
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
        // debug
        request.?subResource.orValue('') == 'ephemeralcontainers' &&
        object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers) &&
      !sets.intersects(request.userInfo.?groups.orValue([]), ["stillpod:break-glass"])
  variables:
  - name: profile
    expression: |-
      [namespaceObject.metadata.?labels[?'stillpod.dev/profile'].orValue('')].map(label,
        label in ["advise", "off", "protect", "strict", "upstream", "zz-probe"] ? label : "protect")[0]
  - name: frozen
    expression: |-
      ['^$', '^$']
  - name: exemptions
    expression: |-
      [request.userInfo].map(user, [user.?groups.orValue([])].map(groups,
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
      ].filter(exemption, has(exemption.match)))[0])[0])[0])[0]
  # Each of these words what the guards with that action have found, and is empty if that is nothing.
  - name: warn
    expression: |-
      [variables.profile].map(profile, !has(oldObject.spec.nodeName) && !(profile in ["zz-probe"]) ? '' :
        // image
        (!(profile in ["advise"] &&
        object.metadata.?generation != oldObject.metadata.?generation) ? '' :
          !(object.spec.containers != oldObject.spec.containers ||
          object.spec.?initContainers != oldObject.spec.?initContainers) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'image' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [optional.none()].map(always,
              [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                  new.transformList(i, c, always.orValue(true) && c.image != old[i].image, c.image))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard image: ' + [string(keys[0])].map(key, 'container ' + [optional.none()].map(always,
              [dyn(oldObject.spec.?initContainers.orValue([])) + dyn(oldObject.spec.containers)].map(old,
                [dyn(object.spec.?initContainers.orValue([])) + dyn(object.spec.containers)].map(new,
                  new.transformList(i, c, always.orValue(true) && c.image != old[i].image && c.image == key, c.name))[0])[0])[0][0] + ' goes to ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put the new image in the pod's workload, or recreate the pod.")[0]) +
        // owners
        (!(profile in ["advise"] &&
        object.metadata.?ownerReferences != oldObject.metadata.?ownerReferences) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'owners' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?ownerReferences.orValue([])].map(old,
              [object.metadata.?ownerReferences.orValue([])].map(new,
                [old.filter(owner, !(owner in new)) + new.filter(owner, !(owner in old))].map(edited,
                  (size(edited) > 0 ? edited : new).map(owner, owner.kind))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard owners: ' + [string(keys[0])].map(key, 'an owner of kind ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave owners to the controllers; to keep a workload's pods, use kubectl delete --cascade=orphan.")[0]) +
        // identity-labels
        (!(profile in ["advise"] &&
        object.metadata.?labels != oldObject.metadata.?labels) ? '' :
          !(size([oldObject.metadata.?labels.orValue({})].map(old,
            [object.metadata.?labels.orValue({})].map(new,
              ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]) > 0) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'identity-labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?labels.orValue({})].map(old,
              [object.metadata.?labels.orValue({})].map(new,
                ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"].filter(key, old[?key] != new[?key]))[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard identity-labels: ' + [string(keys[0])].map(key, 'label ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave this label to the controller; for a fresh pod, delete this one.")[0]) +
        // source-annotations
        (!(profile in ["advise"] &&
        (
          object.metadata.?annotations[?'kubernetes.io/config.hash'] != oldObject.metadata.?annotations[?'kubernetes.io/config.hash'] ||
          object.metadata.?annotations[?'kubernetes.io/config.seen'] != oldObject.metadata.?annotations[?'kubernetes.io/config.seen'] ||
          object.metadata.?annotations[?'kubernetes.io/config.source'] != oldObject.metadata.?annotations[?'kubernetes.io/config.source'])) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'source-annotations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.metadata.?annotations.orValue({})].map(old,
              [object.metadata.?annotations.orValue({})].map(new,
                ["kubernetes.io/config.hash", "kubernetes.io/config.seen", "kubernetes.io/config.source"].filter(key, old[?key] != new[?key]))[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard source-annotations: ' + [string(keys[0])].map(key, 'annotation ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave this annotation to the kubelet.")[0]) +
        // node-status
        (!(profile in ["advise"] &&
        request.?subResource.orValue('') == 'status') ? '' :
          !(dyn(object.status).?podIP != dyn(oldObject.status).?podIP ||
          dyn(object.status).?podIPs != dyn(oldObject.status).?podIPs ||
          dyn(object.status).?hostIP != dyn(oldObject.status).?hostIP ||
          dyn(object.status).?hostIPs != dyn(oldObject.status).?hostIPs ||
          dyn(object.status).?allocatedResources != dyn(oldObject.status).?allocatedResources ||
          dyn(object.status).?resources != dyn(oldObject.status).?resources ||
          dyn(object.status).?initContainerStatuses != dyn(oldObject.status).?initContainerStatuses ||
          dyn(object.status).?containerStatuses != dyn(oldObject.status).?containerStatuses) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'node-status' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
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
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard node-status: ' + [string(keys[0])].map(key, key + ' in the status')[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: leave this field to the kubelet, and patch only the part of the status that is yours.")[0]) +
        // tolerations
        (!(profile in ["advise", "protect"] &&
        object.metadata.?generation != oldObject.metadata.?generation) ? '' :
          !(object.spec.?tolerations != oldObject.spec.?tolerations) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'tolerations' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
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
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard tolerations: ' + [string(keys[0])].map(key, 'a longer stay under ' + (key == '' ? 'every taint' : 'the taint ' + key))[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put the toleration in the pod's workload, or recreate the pod.")[0]) +
        // labels
        (!(profile in ["protect"] &&
        object.metadata.?labels != oldObject.metadata.?labels) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'labels' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [optional.none()].map(always,
              [oldObject.metadata.?labels.orValue({})].map(old,
                [object.metadata.?labels.orValue({})].map(new,
                  (new.filter(key, always.orValue(true) && old[?key] != new[?key]) + old.filter(key, always.orValue(true) && !(key in new))).filter(key,
                    always.orValue(true) && !key.matches(variables.frozen[0]) && !(key in ["apps.kubernetes.io/pod-index", "batch.kubernetes.io/controller-uid", "batch.kubernetes.io/job-completion-index", "batch.kubernetes.io/job-name", "controller-revision-hash", "controller-uid", "job-name", "pod-template-generation", "pod-template-hash", "statefulset.kubernetes.io/pod-name"])))[0])[0])[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard labels: ' + [string(keys[0])].map(key, 'label ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: put labels in the pod's workload, since changing one can take the pod out of its ReplicaSet or Service; to refuse this for a selector label, list it under frozen in the policy.")[0]) +
        // deadline
        (!(profile in ["protect", "zz-probe"] &&
        object.metadata.?generation != oldObject.metadata.?generation) ? '' :
          !(object.spec.?activeDeadlineSeconds != oldObject.spec.?activeDeadlineSeconds) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'deadline' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [""]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard deadline: ' + [string(keys[0])].map(key, 'activeDeadlineSeconds is set or lowered')[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: to stop the pod, evict or delete it.")[0]))[0]
  - name: audit
    expression: |-
      [variables.profile].map(profile, !has(oldObject.spec.nodeName) && !(profile in ["zz-probe"]) ? '' :
        // debug
        (!(profile in ["protect"] &&
        request.?subResource.orValue('') == 'ephemeralcontainers') ? '' :
          !(object.spec.?ephemeralContainers != oldObject.spec.?ephemeralContainers) ? '' :
          [[variables.exemptions.map(e, !has(e.guards) || 'debug' in e.guards, e.match[0])].map(lifted, '' in lifted ? [] : (
            [oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
              object.spec.ephemeralContainers.map(c, !(c.name in stored), c.image))[0]
          ).filter(key, !lifted.exists(pattern, key.matches(pattern))))[0]].map(keys, size(keys) == 0 ? '' :
            ' Guard debug: ' + [string(keys[0])].map(key, 'debug container ' + [oldObject.spec.?ephemeralContainers.orValue([]).transformMapEntry(i, c, {c.name: true})].map(stored,
              object.spec.ephemeralContainers.map(c, !(c.name in stored) && c.image == key, c.name))[0][0] + ' runs ' + key)[0].find('^[ -~]{0,400}') +
            (size(keys) > 1 ? ', and ' + string(size(keys) - 1) + ' more' : '') +
            "; instead: debug a copy of the pod (kubectl debug --copy-to), or use a debug image that the cluster's policy exempts.")[0]))[0]
  validations:
  - expression: variables.warn == ''
    message: stillpod warns of this change; make it in the pod's workload, or recreate the pod
    messageExpression: |-
      "stillpod's profile " + variables.profile + " warns of this change." + variables.warn
  # A binding for Audit alone would be a third policy for each update to match.
  auditAnnotations:
  - key: audit
    valueExpression: |-
      variables.audit == '' ? '' : "stillpod's profile " + variables.profile + " records this change." + variables.audit
---
apiVersion: admissionregistration.k8s.io/v1
kind: ValidatingAdmissionPolicyBinding
metadata:
  name: stillpod-report
  labels:
    app.kubernetes.io/name: stillpod
  annotations:
    stillpod.dev/policy-hash: "4b2fb7f84f6614d4"
spec:
  policyName: stillpod-report
  validationActions: [Warn, Audit]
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
