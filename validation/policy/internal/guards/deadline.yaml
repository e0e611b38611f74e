- name: set
  change: {spec: {activeDeadlineSeconds: 600}}
  fires: [""]
- name: lowered
  given: {spec: {activeDeadlineSeconds: 600}}
  change: {spec: {activeDeadlineSeconds: 599}}
  fires: [""]
- name: kept
  given: {spec: {activeDeadlineSeconds: 600}}
  change: {spec: {containers: [{name: app, image: "web:2"}]}}
