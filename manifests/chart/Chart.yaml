apiVersion: v2
name: stillpod
description: Keeps scheduled pods as they were admitted
type: application
# A release sets both from its tag.
version: 0.0.0
appVersion: dev
home: https://github.com/stillpod/stillpod
keywords: [admission, webhook, pods, policy]
