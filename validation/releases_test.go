package validation_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stillpod/stillpod/validation"
)

func TestTheManualAndTheModuleHaveTheSupportedReleases(t *testing.T) {
	pages, _ := filepath.Glob("../docs/*.md")
	var all []byte
	for _, page := range append(pages, "../README.md", "../go.mod") {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		all = append(all, text...)
	}
	ranges := regexp.MustCompile(`\b(1\.[1-9]\d)\s*(?:to|through|until|up to|[-–])\s*(1\.[1-9]\d)\b`).FindAllSubmatch(all, -1)
	if len(ranges) < 3 {
		t.Errorf("the manual gives the range only %d times", len(ranges))
	}
	for _, found := range ranges {
		if string(found[1]) != validation.OldestRelease || string(found[2]) != validation.NewestRelease {
			t.Errorf("the manual says %s", found[0])
		}
	}
	if !strings.Contains(string(all), "k8s.io/api v0"+strings.TrimPrefix(validation.NewestRelease, "1")+".") {
		t.Error("k8s.io/api is not that of the newest release")
	}
}
