- name: a container's
  change: {spec: {containers: [{name: proxy, image: "proxy:2"}]}}
  fires: ["proxy:2"]
- name: an init container's
  change: {spec: {initContainers: [{name: logs, image: "logs:2"}]}}
  fires: ["logs:2"]
- name: to its neighbour's
  change: {spec: {containers: [{name: app, image: "proxy:1"}]}}
  fires: ["proxy:1"]
- name: two to the same
  change: {spec: {containers: [{name: app, image: "web:2"}, {name: proxy, image: "web:2"}]}}
  fires: ["web:2", "web:2"]
- name: a quantity respelt
  change: {spec: {containers: [{name: app, resources: {limits: {memory: "2147483648"}}}]}}
