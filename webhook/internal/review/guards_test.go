package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/policy/guards/guardtest"
)

// strictest returns a profile under which every guard fires, and its decoder.
func strictest(t testing.TB) (*policy.Profile, *Decoder) {
	loaded, err := policy.Parse([]byte("apiVersion: stillpod.dev/v1\nkind: Policy\nprofiles: {all: " + guardtest.Profile("deny") + "}"))
	if err != nil {
		t.Fatal(err)
	}
	profile, _ := loaded.Profile("all")
	return profile, NewDecoder(loaded.Reads())
}

func reviewOf(example guardtest.Example) []byte {
	old, _ := json.Marshal(example.Old)
	new, _ := json.Marshal(example.New)
	return bytes.Replace(envelopeWith(string(old), string(new)), []byte(`"uid"`), []byte(`"subResource":"`+example.Subresource+`","uid"`), 1)
}

func TestEveryGuardsExamplesDecodeAlike(t *testing.T) {
	compare := comparer(t)
	profile, decoder := strictest(t)
	for _, example := range guardtest.Examples(t, "../../..") {
		t.Run(example.Guard+"/"+example.Name, func(t *testing.T) {
			compare(t, reviewOf(example))
			request, err := decoder.Decode(reviewOf(example), admitAll)
			if err != nil {
				t.Fatal(err)
			}
			decision := profile.Decide(validation.NewUpdate(request.Subresource, request.Old, request.New), request.User)
			if fires := decision.Counts[policy.Kind{Guard: example.Guard, Action: policy.Deny}] > 0; fires != (len(example.Fires) > 0) {
				t.Errorf("got %v, want %v", decision.Findings, example.Fires)
			}
		})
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
