- name: every taint
  change: {spec: {tolerations: [{operator: Exists}]}}
  fires: [""]
- name: a new taint
  change: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]}}
  fires: [repair]
- name: NoSchedule
  change: {spec: {tolerations: [{key: gpu, effect: NoSchedule}]}}
- name: longer
  given: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 11}]}}
  fires: [repair]
- name: shorter
  given: {spec: {tolerations: [
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10},
    {key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 9},
    {key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
- name: still at once
  given: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: -5}]}}
  change: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 0}]}}
- name: another value
  given: {spec: {tolerations: [{key: repair, operator: Equal, value: "disk", effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Equal, value: "disk", effect: NoExecute, tolerationSeconds: 10},
    {key: repair, operator: Equal, value: "fan", effect: NoExecute, tolerationSeconds: 10}]}}
  fires: [repair]
- name: any value
  given: {spec: {tolerations: [{key: repair, operator: Equal, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Equal, effect: NoExecute, tolerationSeconds: 10},
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  fires: [repair]
- name: a longer one behind the one that counts
  given: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10},
    {key: repair, operator: Equal, value: "disk", effect: NoExecute, tolerationSeconds: 99}]}}
- name: a longer one ahead of it
  given: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, effect: NoExecute, tolerationSeconds: 99},
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  fires: [repair]
- name: a longer twin behind it
  given: {spec: {tolerations: [{key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10},
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 99}]}}
- name: two change places
  given: {spec: {tolerations: [
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10},
    {operator: Exists}]}}
  change: {spec: {tolerations: [
    {operator: Exists},
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  fires: [repair]
- name: what was tolerated already
  given: {spec: {tolerations: [{operator: Exists}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Exists, effect: NoExecute, tolerationSeconds: 99},
    {operator: Exists}]}}
- name: the defaults
  change: {spec: {tolerations: [
    {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 3600}]}}
- name: a default for over an hour
  change: {spec: {tolerations: [{key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 3601}]}}
  fires: [node.kubernetes.io/unreachable]
- name: a default spelt with Equal
  change: {spec: {tolerations: [{key: node.kubernetes.io/not-ready, operator: Equal, effect: NoExecute, tolerationSeconds: 300}]}}
  fires: [node.kubernetes.io/not-ready]
- name: a default ahead of a shorter one
  given: {spec: {tolerations: [{key: node.kubernetes.io/not-ready, operator: Equal, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300},
    {key: node.kubernetes.io/not-ready, operator: Equal, effect: NoExecute, tolerationSeconds: 10}]}}
  fires: [node.kubernetes.io/not-ready]
- name: a range ahead of a value in it
  given: {spec: {tolerations: [
    {key: repair, operator: Equal, value: "7", effect: NoExecute, tolerationSeconds: 10},
    {key: repair, operator: Gt, value: "5", effect: NoExecute, tolerationSeconds: 99}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Gt, value: "5", effect: NoExecute, tolerationSeconds: 99},
    {key: repair, operator: Equal, value: "7", effect: NoExecute, tolerationSeconds: 10}]}}
  fires: [repair]
- name: a range left alone
  given: {spec: {tolerations: [
    {key: repair, operator: Gt, value: "5", effect: NoExecute, tolerationSeconds: 99},
    {key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 10}]}}
  change: {spec: {tolerations: [
    {key: repair, operator: Gt, value: "5", effect: NoExecute, tolerationSeconds: 99},
    {key: drain, operator: Exists, effect: NoExecute, tolerationSeconds: 9}]}}
