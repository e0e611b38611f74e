package check

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/cli-runtime/pkg/resource"

	"github.com/stillpod/stillpod/cmd/internal/podfile"
)

// ReadManifest returns the one pod in a file as kubectl reads it. A typed pod would not do, since
// to an apply a field that is set to false, "" or null is not one that is left out.
func ReadManifest(path string, stdin io.Reader) (*unstructured.Unstructured, error) {
	const stdinName = "standard input"
	name := stdinName
	if path != "-" {
		file, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer file.Close() //nolint:errcheck // It was only read.
		name, stdin = path, file
	}
	// This reading finds the mistakes, and words them without quoting the file. A pipe can be read only once.
	var text bytes.Buffer
	if _, err := podfile.ReadPod("-", io.TeeReader(stdin, &text)); err != nil {
		return nil, errors.New(name + strings.TrimPrefix(err.Error(), stdinName))
	}
	objects, _ := resource.NewLocalBuilder().Unstructured().ContinueOnError().Flatten().
		Stream(transform.NewReader(&text, unicode.BOMOverride(transform.Nop)), name).Do().Infos() // Only the pod has to be readable.
	for _, info := range objects {
		if pod, ok := info.Object.(*unstructured.Unstructured); ok && pod.GetKind() == "Pod" && pod.GetAPIVersion() == "v1" && pod.GetName() != "" {
			return pod, nil
		}
	}
	return nil, fmt.Errorf("%s: kubectl cannot apply this pod; it needs apiVersion, kind and metadata.name", name)
}
