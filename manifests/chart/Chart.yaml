apiVersion: v2
name: stillpod
description: Keeps scheduled pods as they were admitted
type: application
# With -0, a version such as v1.34.1-eks-113cf36 counts too.
kubeVersion: ">=1.34.0-0"
# A release sets both from its tag.
version: 0.1.0
appVersion: dev
home: https://github.com/stillpod/stillpod
keywords: [admission, webhook, pods, policy]
