apiVersion: apps/v1
kind: Deployment
metadata: {name: rolled}
spec:
  replicas: 2
  selector: {matchLabels: {app: rolled}}
  template:
    metadata: {labels: {app: rolled}}
    spec: {containers: [{name: app, image: "localhost/workload:1"}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: stateful}
spec:
  replicas: 2
  selector: {matchLabels: {app: stateful}}
  template:
    metadata: {labels: {app: stateful}}
    spec: {containers: [{name: app, image: "localhost/workload:1"}]}
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: daemon}
spec:
  selector: {matchLabels: {app: daemon}}
  template:
    metadata: {labels: {app: daemon}}
    spec: {containers: [{name: app, image: "localhost/workload:1"}]}
---
apiVersion: batch/v1
kind: Job
metadata: {name: finite}
spec:
  completions: 2
  parallelism: 2
  completionMode: Indexed
  template:
    spec:
      restartPolicy: Never
      containers: [{name: app, image: "localhost/workload:1", args: [exit]}]
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: orphaning, labels: {app: orphaning}}
spec:
  selector: {matchLabels: {app: orphaning}}
  template:
    metadata: {labels: {app: orphaning}}
    spec: {containers: [{name: app, image: "localhost/workload:1"}]}
