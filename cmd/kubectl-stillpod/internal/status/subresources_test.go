package status

import (
	"os"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestASubresourceIsJudgedOrNamedOrWarnedOf(t *testing.T) {
	resources := []metav1.APIResource{{Name: "pods"}, {Name: "pods/resize"}, {Name: "pods/exec"}, {Name: "pods/dynamic"}, {Name: "nodes/other"}}
	if got := unknownSubresources(resources); !slices.Equal(got, []string{"pods/dynamic"}) {
		t.Errorf("got %v", got)
	}
	manual, err := os.ReadFile("../../../../docs/threat-model.md")
	for _, name := range blindSpots() {
		if !strings.Contains(string(manual), "`pods/"+name+"`") {
			t.Errorf("the manual does not name pods/%s (%v)", name, err)
		}
	}
}
