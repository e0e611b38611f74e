package replay

import (
	"encoding/json"
	"fmt"
	"strconv"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation/internal/podtest"
	"github.com/stillpod/stillpod/validation/policy"
)

// A story writes the audit log of one pod. e2e/apiserver replays a real API server's.
type story struct {
	pod   *corev1.Pod
	lines []string
}

// newStory starts with the pod's creation.
func newStory(given podtest.Change) *story {
	pod, _ := podtest.Pair(given, nil)
	pod.Kind, pod.Generation = "Pod", 1
	return (&story{pod: pod}).write("create", "controller", nil)
}

// unseen changes the pod without logging it.
func (s *story) unseen(change podtest.Change) *story {
	revision, _ := strconv.Atoi(s.pod.ResourceVersion)
	if s.pod.ResourceVersion = strconv.Itoa(revision + 1); change != nil {
		change(s.pod)
	}
	return s
}

func (s *story) write(verb, user string, change podtest.Change) *story {
	pod, _ := json.Marshal(s.unseen(change).pod)
	return s.event(verb, "", user, 200, `"responseObject":`+string(pod))
}

func (s *story) patch(user string, change podtest.Change) *story {
	return s.write("patch", user, change)
}

func (s *story) event(verb, subresource, user string, code int, more string) *story {
	at := podtest.Started().Add(time.Duration(len(s.lines)) * time.Second).Format(time.RFC3339)
	s.lines = append(s.lines, fmt.Sprintf(`{"kind":"Event","level":"RequestResponse","stage":"ResponseComplete","requestURI":"/pods","verb":%q,"user":{"username":%q},`+
		`"objectRef":{"resource":"pods","subresource":%q,"namespace":"shop","name":%q},"responseStatus":{"code":%d},"stageTimestamp":%q,%s}`+"\n",
		verb, user, subresource, s.pod.Name, code, at, more))
	return s
}

// with rewrites the last line.
func (s *story) with(old, new string) *story {
	s.lines[len(s.lines)-1] = strings.Replace(s.lines[len(s.lines)-1], old, new, 1)
	return s
}

func (s *story) String() string { return strings.Join(s.lines, "") }

func swapImage(pod *corev1.Pod) { pod.Spec.Containers[0].Image += "0" }

func options(t *testing.T, policyFile []byte, logs ...string) Options {
	t.Helper()
	loaded, err := policy.Load("")
	if policyFile != nil {
		loaded, err = policy.Parse(policyFile)
	}
	if err != nil {
		t.Fatal(err)
	}
	var o Options
	o.Profile, _ = loaded.Profile("strict")
	for i, log := range logs {
		o.Logs = append(o.Logs, Log{Name: fmt.Sprint("log ", i), Reader: strings.NewReader(log)})
	}
	return o
}

func mustRun(t *testing.T, o Options) *Report {
	t.Helper()
	report, err := Run(o)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

func groups(report *Report) string {
	var all []string
	for _, group := range report.Groups {
		all = append(all, fmt.Sprint(group.Count, " ", group.Guard, " ", group.User))
	}
	return strings.Join(all, ", ")
}
