#!/usr/bin/env bash
# What "make release" runs. It fills dist/ and publishes nothing. Away from a tag, it makes a snapshot.
# IMAGE_REPOSITORY is where the packaged chart expects the image, and GITHUB_REPOSITORY where krew expects the archives.
set -euo pipefail
cd "$(dirname "$0")/../.."

for tool in goreleaser syft; do
	command -v $tool >/dev/null || { echo "make release needs $tool on the PATH" >&2 && exit 1; }
done
export GITHUB_REPOSITORY=${GITHUB_REPOSITORY:-stillpod/stillpod}
snapshot=
tag=$(git describe --tags --exact-match --match 'v*' 2>/dev/null) || { tag=v0.0.0-snapshot snapshot=--snapshot; }

# GoReleaser empties dist/, so the chart waits in bin/ to be given a checksum.
rm -rf bin/release
mkdir -p bin/release
cp -R manifests/chart bin/release/chart
for file in values.yaml files/defaults.yaml; do
	sed "s|repository: localhost/stillpod|repository: ${IMAGE_REPOSITORY:-localhost/stillpod}|" manifests/chart/$file >bin/release/chart/$file
done
bin/helm package bin/release/chart --version "${tag#v}" --app-version "$tag" --destination bin/release

goreleaser release --clean --skip=publish --parallelism 1 --timeout 2h $snapshot
cp bin/release/*.tgz dist/

(cd e2e && go run ./release ../dist/image "$tag" amd64="$(echo ../dist/stillpod_linux_amd64*/stillpod)" arm64="$(echo ../dist/stillpod_linux_arm64*/stillpod)")
