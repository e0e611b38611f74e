#!/usr/bin/env bash
# Runs the suite on a new kind cluster. It touches no other cluster, and no key in the checkout.
set -euo pipefail
cd "$(dirname "$0")/../.."

work=$(mktemp -d)
export KIND_CLUSTER_NAME=stillpod-e2e-$$ KUBECONFIG=$work/kubeconfig
export IMAGE=localhost/stillpod:e2e MANIFESTS=$work/manifests

clean_up() {
	local status=$?
	if ((status != 0)) && [[ -s $KUBECONFIG ]]; then
		kubectl get pods --all-namespaces --request-timeout=10s || true
		kubectl -n stillpod logs -l app.kubernetes.io/name=stillpod --tail=5 --request-timeout=10s || true
	fi
	kind delete cluster || true
	rm -rf "$work"
}
trap clean_up EXIT

docker build -t "$IMAGE" .
(cd e2e && CGO_ENABLED=0 GOOS=linux go build -o "$work/workload/" ./kind/workload)
cp e2e/kind/workload/Dockerfile "$work/workload"
for version in 1 2; do
	echo "$version" >"$work/workload/version" # A node reports either name for two equal images.
	docker build -q -t "localhost/workload:$version" "$work/workload"
done

# The tutorial makes and deletes a cluster of its own.
(cd e2e && go test -vet=off -count=1 -timeout 30m ./kind -run TestTutorial)

kind create cluster --wait 3m ${KIND_NODE_IMAGE:+--image "$KIND_NODE_IMAGE"}
for image in "$IMAGE" localhost/workload:1 localhost/workload:2; do
	kind load docker-image "$image"
done

cp -R manifests "$MANIFESTS"
rm -rf "$MANIFESTS/components/self-signed/pki"
sed 's|^# \(- .*/explain\)|\1|' manifests/self-signed/kustomization.yaml >"$MANIFESTS/self-signed/kustomization.yaml"
sed 's|^presets: .*|presets: [tekton]|' manifests/base/policy.yaml >"$MANIFESTS/base/policy.yaml"
# IMAGE has to win over an image that the kustomization names.
sed 's|newName: .*|newName: example.com/elsewhere|' manifests/base/kustomization.yaml >"$MANIFESTS/base/kustomization.yaml"
make install-self-signed

cd e2e
STILLPOD_KIND_KUBECONFIG=$KUBECONFIG go test -vet=off -count=1 -parallel 8 -timeout 30m ./kind -run TestKind
