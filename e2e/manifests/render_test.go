// Package manifests checks the chart and the Kustomize manifests against Kubernetes, the tools that
// they work with, and stillpod's own guards.
package manifests

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/kustomize/api/krusty"
	"sigs.k8s.io/kustomize/kyaml/filesys"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

type objects = harness.Objects

// copyManifests returns a directory that a test may edit.
func copyManifests(t *testing.T) string {
	dir := t.TempDir()
	harness.Must(t, os.CopyFS(dir, os.DirFS(harness.Path("manifests"))))
	return dir
}

// withOptionalComponents uncomments them, as the manual says to.
func withOptionalComponents(t *testing.T, dir string) string {
	path := filepath.Join(dir, "kustomization.yaml")
	content, err := os.ReadFile(path)
	harness.Must(t, err)
	harness.Must(t, os.WriteFile(path, []byte(strings.ReplaceAll(string(content), "# - ", "- ")), 0o600))
	return dir
}

func render(t *testing.T, dir string) (all objects) {
	built, err := krusty.MakeKustomizer(krusty.MakeDefaultOptions()).Run(filesys.MakeFsOnDisk(), dir)
	harness.Must(t, err)
	for _, resource := range built.Resources() {
		data, err := resource.MarshalJSON()
		harness.Must(t, err)
		object := &unstructured.Unstructured{}
		harness.Must(t, object.UnmarshalJSON(data))
		all = append(all, object)
	}
	return all
}

// ofKind decodes strictly, so a misspelt field fails.
func ofKind[T any](t *testing.T, all objects, kind string) []*T {
	t.Helper()
	typed, err := harness.OfKind[T](all, kind)
	harness.Must(t, err)
	return typed
}

// goCommand runs in a directory of the repository.
func goCommand(t *testing.T, dir string, args ...string) string {
	t.Helper()
	command := exec.Command("go", args...)
	command.Dir, command.Stderr = harness.Path(dir), t.Output()
	output, err := command.Output()
	harness.Must(t, err)
	return strings.TrimSpace(string(output))
}
