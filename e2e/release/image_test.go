package main

import (
	"os"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/policygen"
)

func TestTheImageRunsAsTheDockerfilesDoes(t *testing.T) {
	image, err := imageOf("image.go", "arm64", "v1.0.0")
	harness.Must(t, err)
	file, err := image.ConfigFile()
	harness.Must(t, err)
	dockerfile, err := os.ReadFile(harness.Path("Dockerfile"))
	harness.Must(t, err)
	for _, line := range []string{"FROM scratch", "USER " + file.Config.User, "ENTRYPOINT " + policygen.Flow(file.Config.Entrypoint)} {
		if !strings.Contains(string(dockerfile), "\n"+line+"\n") {
			t.Errorf("the Dockerfile lacks %s", line)
		}
	}
}
