- name: marked as succeeded
  change: {status: {phase: Succeeded}}
  fires: [phase]
- name: marked as ready
  given: &unready {status: {conditions: [{type: Ready, status: "False"}, {type: ContainersReady, status: "False"}]}}
  change: {status: {conditions: [{type: Ready, status: "True"}, {type: ContainersReady, status: "True"}]}}
  fires: [ContainersReady, Ready]
- name: conditions added
  change: {status: {conditions: [{type: Initialized, status: "True"}, {type: PodReadyToStartContainers, status: "True"}]}}
  fires: [Initialized, PodReadyToStartContainers]
- name: a condition removed
  given: *unready
  change: {status: {conditions: [{type: Ready, $patch: delete}]}}
  fires: [Ready]
- name: a condition hidden behind another of its type
  given: {status: {conditions: [{type: Ready, status: "False"}]}}
  change: {status: {conditions: [{$patch: replace}, {type: Ready, status: "True"}, {type: Ready, status: "False"}]}}
  fires: [Ready]
- name: a readiness gate's own condition
  given: *unready
  change: {status: {conditions: [{type: example.com/registered, status: "True"}]}}
- name: only a reason
  given: *unready
  change: {status: {conditions: [{type: Ready, reason: Waiting}]}}
