# What the fixed audit policies of EKS, GKE and AKS come to for pods.
apiVersion: audit.k8s.io/v1
kind: Policy
omitStages: [RequestReceived]
rules:
- level: Request
  userGroups: ["system:nodes"]
  verbs: [update, patch]
  resources: [{group: "", resources: [pods/status]}]
- level: Request
  users: [aci-connector]
  verbs: [update, patch]
  resources: [{group: "", resources: [pods/status]}]
- level: Request
  users: ["system:serviceaccount:kube-system:namespace-controller"]
  verbs: [deletecollection]
- level: Request
  verbs: [get, list, watch]
  namespaces: [shop]
- level: RequestResponse
  namespaces: [shop]
