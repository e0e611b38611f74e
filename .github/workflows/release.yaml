name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  release:
    runs-on: ubuntu-latest
    timeout-minutes: 90
    permissions:
      contents: write # the release
      packages: write # the image and the chart
      id-token: write # keyless signing
    env:
      GH_TOKEN: ${{ github.token }}
    steps:
    - name: Name the image and the chart after this repository, in the lower case that a registry needs
      run: |
        echo "IMAGE_REPOSITORY=ghcr.io/${GITHUB_REPOSITORY,,}" >>"$GITHUB_ENV"
        echo "CHART_REPOSITORY=ghcr.io/${GITHUB_REPOSITORY_OWNER,,}/charts" >>"$GITHUB_ENV"
    - uses: actions/checkout@v5
      with:
        fetch-depth: 0
        persist-credentials: false
    - uses: actions/setup-go@v6
      with:
        go-version: "1.26"
        cache: false # Nothing that a pull request could have written goes into a release.
    - uses: goreleaser/goreleaser-action@v7
      with:
        install-only: true
        version: "~> v2"
    - uses: anchore/sbom-action/download-syft@v0
    - uses: sigstore/cosign-installer@v3
    - run: make test release
    - name: Publish and sign the image and the chart
      run: |
        GOBIN=$PWD/bin go install github.com/google/go-containerregistry/cmd/crane@v0.22.1
        bin/crane auth login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        bin/helm registry login ghcr.io --username "$GITHUB_ACTOR" --password-stdin <<<"$GH_TOKEN"
        cosign sign --yes "$(bin/crane push dist/image "$IMAGE_REPOSITORY:$GITHUB_REF_NAME")"
        bin/helm push dist/stillpod-*.tgz "oci://$CHART_REPOSITORY"
        cosign sign --yes "$(bin/crane digest --full-ref "$CHART_REPOSITORY/stillpod:${GITHUB_REF_NAME#v}")"
    - name: Sign the checksums, and publish the release
      run: |
        cosign sign-blob --yes --bundle dist/checksums.txt.bundle dist/checksums.txt
        prerelease=false
        if [[ ${GITHUB_REF_NAME%%+*} == *-* ]]; then prerelease=true; fi
        gh release create "$GITHUB_REF_NAME" --verify-tag --generate-notes --prerelease="$prerelease" \
          dist/*.tar.gz dist/*.zip dist/*.tgz dist/*.sbom.json dist/checksums.txt* dist/krew/stillpod.yaml
