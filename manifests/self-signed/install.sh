#!/usr/bin/env bash
# What "make install-self-signed" runs, from the top of the repository: install.sh MANIFESTS [IMAGE]
set -euo pipefail
manifests=$1 image=${2:-}

work=$(mktemp -d) # It holds a private key.
trap 'rm -rf "$work"' EXIT

kubectl -n stillpod get secret stillpod-tls --ignore-not-found -o json >"$work/current.json"
go run ./certs/issue "$manifests/components/self-signed/pki" "$work/current.json"

kubectl kustomize "$manifests/self-signed" >"$work/all.yaml"
echo "resources: [all.yaml]" >"$work/kustomization.yaml"
if [[ -n $image ]]; then
	cat >>"$work/kustomization.yaml" <<-EOF
		patches:
		- patch: |
		    apiVersion: apps/v1
		    kind: Deployment
		    metadata: {name: stillpod, namespace: stillpod}
		    spec: {template: {spec: {containers: [{name: stillpod, image: "$image"}]}}}
	EOF
fi
kubectl apply -k "$work"
kubectl -n stillpod rollout status deployment/stillpod --timeout=3m
