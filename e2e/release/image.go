// Command release puts the Linux binaries of a release into one multi-architecture image, as an
// OCI layout. It needs no container engine. The image is the Dockerfile's last stage.
//
//	release LAYOUT_DIRECTORY VERSION ARCHITECTURE=BINARY...
package main

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/empty"
	"github.com/google/go-containerregistry/pkg/v1/layout"
	"github.com/google/go-containerregistry/pkg/v1/mutate"
	"github.com/google/go-containerregistry/pkg/v1/tarball"
	"github.com/google/go-containerregistry/pkg/v1/types"
)

func main() {
	if len(os.Args) < 4 {
		fmt.Fprintln(os.Stderr, "usage: release LAYOUT_DIRECTORY VERSION ARCHITECTURE=BINARY...")
		os.Exit(2)
	}
	if err := writeLayout(os.Args[1], os.Args[2], os.Args[3:]); err != nil {
		fmt.Fprintln(os.Stderr, "release:", err)
		os.Exit(1)
	}
}

func writeLayout(dir, version string, binaries []string) error {
	var index v1.ImageIndex = empty.Index
	for _, binary := range binaries {
		architecture, path, _ := strings.Cut(binary, "=")
		image, err := imageOf(path, architecture, version)
		if err != nil {
			return err
		}
		index = mutate.AppendManifests(index, mutate.IndexAddendum{Add: image, Descriptor: v1.Descriptor{Platform: &v1.Platform{OS: "linux", Architecture: architecture}}})
	}
	written, err := layout.Write(dir, empty.Index)
	if err != nil {
		return err
	}
	return written.AppendIndex(index, layout.WithAnnotations(map[string]string{"org.opencontainers.image.ref.name": version}))
}

func imageOf(path, architecture, version string) (v1.Image, error) {
	binary, err := os.ReadFile(path)
	var files bytes.Buffer
	archive := tar.NewWriter(&files)
	err = errors.Join(err,
		archive.WriteHeader(&tar.Header{Name: "tmp/", Typeflag: tar.TypeDir, Mode: 0o1777}),
		archive.WriteHeader(&tar.Header{Name: "stillpod", Mode: 0o755, Size: int64(len(binary))}))
	_, writeErr := archive.Write(binary)
	if err := errors.Join(err, writeErr, archive.Close()); err != nil {
		return nil, err
	}
	layer, layerErr := tarball.LayerFromOpener(func() (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(files.Bytes())), nil }, tarball.WithMediaType(types.OCILayer))
	base, baseErr := mutate.ConfigFile(mutate.ConfigMediaType(mutate.MediaType(empty.Image, types.OCIManifestSchema1), types.OCIConfigJSON), &v1.ConfigFile{
		OS: "linux", Architecture: architecture, RootFS: v1.RootFS{Type: "layers"},
		Config: v1.Config{User: "65532:65532", Entrypoint: []string{"/stillpod"}, Labels: map[string]string{"org.opencontainers.image.version": version}},
	})
	if err := errors.Join(layerErr, baseErr); err != nil {
		return nil, err
	}
	return mutate.AppendLayers(base, layer)
}
