# Service account: the role bindings in strimzi/strimzi-kafka-operator's install files.
# Strimzi fixes the account's name but not its namespace. This assumes kafka, as its quick start
# does, since "any namespace" would exempt whoever can create an account of that name.
apiVersion: stillpod.dev/v1
kind: Policy
exemptions:
- reason: Strimzi adopts its pods
  subjects: &operator
    serviceAccounts: [kafka/strimzi-cluster-operator]
  guards: [owners]
  match: [StrimziPodSet]
- reason: Strimzi resizes its pods in place
  subjects: *operator
  guards: [resize]
