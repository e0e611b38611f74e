package status

import (
	"os"
	"slices"
	"strings"
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestASubresourceIsJudgedOrNamedOrWarnedOf(t *testing.T) {
	create := []string{"create"}
	resources := []metav1.APIResource{
		{Name: "pods", Verbs: create}, {Name: "pods/exec", Verbs: create}, {Name: "pods/checkpoint", Verbs: create}, {Name: "nodes/other", Verbs: create},
		{Name: "pods/dynamic", Verbs: []string{"get", "patch", "update"}}, {Name: "pods/allocated", Verbs: []string{"get"}},
	}
	if got := unknownSubresources(resources); !slices.Equal(got, []string{"pods/checkpoint"}) {
		t.Errorf("got %v", got)
	}
	manual, err := os.ReadFile("../../../../docs/threat-model.md")
	for _, name := range blindSpots() {
		if !strings.Contains(string(manual), "`pods/"+name+"`") {
			t.Errorf("the manual does not name pods/%s (%v)", name, err)
		}
	}
}
