- name: the first
  change: {spec: {ephemeralContainers: [&shell {name: shell, image: "shell:1"}]}}
  fires: ["shell:1"]
- name: one ahead of another
  given: {spec: {ephemeralContainers: [*shell]}}
  change: {spec: {ephemeralContainers: [&trace {name: trace, image: "trace:1"}, *shell]}}
  fires: ["trace:1"]
- name: reordered
  given: {spec: {ephemeralContainers: [*shell, *trace]}}
  change: {spec: {ephemeralContainers: [*trace, *shell]}}
