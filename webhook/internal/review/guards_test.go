package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

type catalogGuard struct {
	Name     string
	Examples []struct {
		Name, Subresource string
		Old, New          json.RawMessage
		Fires             []string
	}
}

// loadCatalog returns a profile under which every guard fires, its decoder, and the guards.
func loadCatalog(t testing.TB) (*policy.Profile, *Decoder, []catalogGuard) {
	must := func(err error) {
		if err != nil {
			t.Fatal(err)
		}
	}
	var catalog struct {
		Guards        []catalogGuard
		ExampleFrozen json.RawMessage
	}
	encoded, err := policy.Catalog()
	must(err)
	must(json.Unmarshal(encoded, &catalog))
	path := filepath.Join(t.TempDir(), "policy.yaml")
	must(os.WriteFile(path, fmt.Appendf(nil, "apiVersion: stillpod.dev/v1\nkind: Policy\nprofiles: {strict: {frozen: %s}}\n", catalog.ExampleFrozen), 0o600))
	loaded, err := policy.Load(path)
	must(err)
	strict, err := loaded.Profile("strict")
	must(err)
	return strict, NewDecoder(loaded.Reads()), catalog.Guards
}

func TestEveryGuardsExamplesDecodeAlike(t *testing.T) {
	compare := comparer(t)
	strict, decoder, guards := loadCatalog(t)
	for _, guard := range guards {
		fired := false
		for _, example := range guard.Examples {
			t.Run(guard.Name+"/"+example.Name, func(t *testing.T) {
				body := bytes.Replace(envelopeWith(string(example.Old), string(example.New)), []byte(`"uid"`), []byte(`"subResource":"`+example.Subresource+`","uid"`), 1)
				compare(t, body)
				request, err := decoder.Decode(body, admitAll)
				if err != nil {
					t.Fatal(err)
				}
				decision := strict.Decide(validation.NewUpdate(request.Subresource, request.Old, request.New), request.User)
				fires := decision.Counts[policy.Kind{Guard: guard.Name, Action: policy.Deny}] > 0
				if fired = fired || fires; fires != (len(example.Fires) > 0) {
					t.Errorf("got %v, want %v", decision.Findings, example.Fires)
				}
			})
		}
		if !fired {
			t.Errorf("no example of %s fires", guard.Name)
		}
	}
}

func TestAGuardGetsAllItsFieldsOnceOneChanges(t *testing.T) {
	const pod = `{"metadata":{"generateName":"web-"},"spec":{"hostNetwork":true,"hostname":"a","securityContext":{"runAsUser":1},
		"containers":[{"name":"app","image":"web:1","workingDir":"/a"},{"name":"proxy","tty":true}],"volumes":[{"name":"v","hostPath":{"path":"/"}}]}}`
	decoder := NewDecoder([][]string{
		{"metadata.generateName", "spec.hostNetwork", "spec.containers.tty", "spec.containers.workingDir", "spec.securityContext.runAsUser", "spec.volumes"},
	})
	got := func(pod *corev1.Pod) []bool {
		return []bool{
			pod.GenerateName != "", pod.Spec.HostNetwork, len(pod.Spec.Containers) == 2 && pod.Spec.Containers[1].TTY,
			pod.Spec.SecurityContext != nil, len(pod.Spec.Volumes) == 1 && pod.Spec.Volumes[0].HostPath != nil,
		}
	}
	for _, test := range []struct {
		from, to string
		wakes    bool
	}{
		{`"web-"`, `"api-"`, true},
		{`"/a"`, `"/b"`, true},
		{`"runAsUser":1`, `"runAsUser":0`, true},
		{`"path":"/"`, `"path":"/etc"`, true},
		{`"hostname":"a"`, `"hostname":"b"`, false},
		{`"web:1"`, `"web:2"`, false},
	} {
		request, err := decoder.Decode(envelopeWith(pod, strings.Replace(pod, test.from, test.to, 1)), admitAll)
		if err != nil {
			t.Fatal(err)
		}
		if want := []bool{test.wakes, test.wakes, test.wakes, test.wakes, test.wakes}; !reflect.DeepEqual(got(request.Old), want) || !reflect.DeepEqual(got(request.New), want) {
			t.Errorf("%s: decoded %v and %v, want %v", test.to, got(request.Old), got(request.New), want)
		}
	}
}

func TestAMisspeltFieldIsAnError(t *testing.T) {
	reading := func(path string) func() { return func() { podShape([][]string{{path}}) } }
	for want, build := range map[string]func(){
		`has no field "nodename"`:   func() { shapeOf(reflect.TypeFor[corev1.PodSpec](), fields{"nodename": {read: always}}) },
		`has no field "hostNetwrk"`: reading("spec.hostNetwrk"),
		`has no field "imgae"`:      reading("spec.containers.imgae"),
		`has no field "efect"`:      reading("spec.tolerations.efect"),
		"has no field app":          reading("metadata.labels.app"),
		"is never decoded":          reading("metadata.managedFields"),
	} {
		t.Run(want, func(t *testing.T) {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %s", got)
				}
			}()
			build()
		})
	}
}
