package replay

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/internal/podtest"
	"github.com/stillpod/stillpod/validation/policy"
)

func TestHistory(t *testing.T) {
	unscheduled := func(p *corev1.Pod) { p.Spec.NodeName = "" }
	bind := func(p *corev1.Pod) {
		p.Spec.NodeName, p.Labels["rack"], p.Labels[corev1.LabelTopologyZone] = "node-1", "r1", "a"
	}
	relabel := func(p *corev1.Pod) { p.Labels["app"] += "x" }
	dryRun := newStory(nil).patch("dev", swapImage).with(`"/pods"`, `"/pods?dryRun=All"`)
	dryRun.pod.Spec.Containers[0].Image = "web:1"
	raced := newStory(nil).patch("first", swapImage).patch("second", relabel)
	raced.lines[1], raced.lines[2] = raced.lines[2], raced.lines[1]
	late := newStory(nil).patch("dev", swapImage).patch("dev", relabel)
	late.lines = late.lines[1:]

	for name, test := range map[string]struct {
		log      *story
		groups   string
		coverage Coverage
	}{
		"two swaps":     {newStory(nil).patch("dev", swapImage).patch("dev", relabel).patch("dev", relabel), "2 labels dev, 1 image dev", Coverage{Updates: 3, Judged: 3}},
		"impersonation": {newStory(nil).patch("admin", swapImage).with(`"user"`, `"impersonatedUser":{"username":"dev"},"user"`), "1 image dev", Coverage{Updates: 1, Judged: 1}},
		"a dry run":     {dryRun.patch("next", nil), "", Coverage{Updates: 1, Judged: 1, DryRuns: 1}},
		"a logged binding": {
			newStory(unscheduled).event("create", "binding", "scheduler", 201, `"requestObject":{"metadata":{"name":"web","labels":{"rack":"r1"}}}`).unseen(bind).patch("next", relabel),
			"1 labels next", Coverage{Updates: 1, Judged: 1},
		},
		"an unlogged binding": {newStory(unscheduled).unseen(bind).patch("next", nil), "", Coverage{Updates: 1, Judged: 1}},
		"an eviction": {
			newStory(nil).event("create", "eviction", "drain", 201, `"requestObject":{}`).
				unseen(func(p *corev1.Pod) { p.DeletionTimestamp = new(metav1.NewTime(podtest.Started())) }).patch("next", swapImage),
			"1 image next", Coverage{Updates: 1, Judged: 1},
		},
		"a missing write":  {newStory(nil).unseen(func(p *corev1.Pod) { p.Spec.Hostname = "other" }).patch("next", swapImage), "", Coverage{Updates: 1, Gaps: 1}},
		"another pod":      {newStory(nil).unseen(func(p *corev1.Pod) { p.UID = "other" }).patch("next", swapImage), "", Coverage{Updates: 1, NoHistory: 1}},
		"an older pod":     {late, "1 labels dev", Coverage{Updates: 2, Judged: 1, NoHistory: 1}},
		"racing writers":   {raced, "1 image first, 1 labels second", Coverage{Updates: 2, Judged: 2}},
		"a line cut short": {newStory(nil).patch("dev", swapImage).patch("dev", relabel).with("}\n", ""), "1 image dev", Coverage{Updates: 1, Judged: 1, SkippedLines: 1}},
	} {
		if report := mustRun(t, options(t, nil, test.log.String())); groups(report) != test.groups || report.Coverage != test.coverage {
			t.Errorf("%s: got %q and %+v", name, groups(report), report.Coverage)
		}
	}
}

func TestLogsAsPeopleHaveThem(t *testing.T) {
	log := newStory(nil).patch("dev", swapImage).patch("ops", swapImage)
	var zipped bytes.Buffer
	zipper := gzip.NewWriter(&zipped)
	_, zipErr := zipper.Write([]byte(log.String()))
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(log.String())
	if err := errors.Join(zipErr, err, zipper.Close()); err != nil {
		t.Fatal(err)
	}
	want := mustRun(t, options(t, nil, log.String()))
	for name, files := range map[string][]string{
		"gzipped":      {zipped.String()},
		"CRLF and BOM": {"\ufeff" + strings.ReplaceAll(log.String(), "\n", "\r\n\r\n")},
		"UTF-16":       {utf16},
		"newest first": {"", log.lines[2], log.lines[0] + log.lines[1]},
	} {
		if got := mustRun(t, options(t, nil, files...)); want.Denied != 2 || !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestALogThatShowsNothingIsNoCleanResult(t *testing.T) {
	metadataOnly := (&story{pod: podtest.Running()}).event("patch", "", "dev", 200, `"auditID":"1"`).with("RequestResponse", "Metadata")
	for log, want := range map[string]string{"": "no write to a pod", "apiVersion: v1\n": "log 0: not an audit log", metadataOnly.String(): "level is too low"} {
		if _, err := Run(options(t, nil, log)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAPodListSeedsTheHistory(t *testing.T) {
	log := newStory(nil)
	list, _ := json.Marshal(corev1.PodList{Items: []corev1.Pod{*log.pod}})
	o := options(t, nil, log.patch("dev", swapImage).lines[1])
	o.Pods = bytes.NewReader(list)
	if got := groups(mustRun(t, o)); got != "1 image dev" {
		t.Errorf("got %q", got)
	}
	o.Pods = strings.NewReader(`{"items": [{"kind": "Node"}]}`)
	if _, err := Run(o); err == nil || !strings.Contains(err.Error(), `holds a "Node"`) {
		t.Errorf("got %v", err)
	}
}

func TestOnlyTheMutatorThatTouchedAnImmutableFieldIsNamed(t *testing.T) {
	patched := func(index int, webhook, path string) string {
		return fmt.Sprintf(`"patch.webhook.admission.k8s.io/round_0_index_%d":%q`, index,
			fmt.Sprintf(`{"configuration":"mesh","webhook":%q,"patch":[{"op":"add","path":%q,"value":%q}]}`, webhook, path, podtest.Secret))
	}
	log := newStory(nil).event("patch", "", "dev", 422,
		`"annotations":{`+patched(0, "mirror", "/spec/containers/0/image")+","+patched(1, "injector", "/spec/containers/0/env/-")+"}")
	report := mustRun(t, options(t, nil, log.String()))
	if len(report.Mutators) != 1 || report.Mutators[0].Webhook != "injector" || report.Denied != 0 || strings.Contains(fmt.Sprint(report), podtest.Secret) {
		t.Errorf("got %+v", report)
	}
}

func TestASuggestionClearsTheDenialsAndNoMore(t *testing.T) {
	const hostile = "*: [yes]\n# no"
	log := newStory(nil).patch(hostile, swapImage).
		patch("system:serviceaccount:shop:db", func(p *corev1.Pod) { p.Labels["role"] = "primary" }).
		with(`"user":{`, `"user":{"extra":{"authentication.kubernetes.io/pod-uid":["web-uid"]},`)
	suggested := mustRun(t, options(t, nil, log.String())).Suggest()
	if !slices.ContainsFunc(suggested, func(e policy.Exemption) bool { return e.Subjects.Self && slices.Equal(e.Match, []string{"role"}) }) {
		t.Errorf("not narrowed to the pod's own token: %+v", suggested)
	}
	builtin, _ := policy.Load("")
	file, err := builtin.FileWith(suggested)
	if err != nil {
		t.Fatal(err)
	}
	other := newStory(nil).patch("someone"+hostile[1:], swapImage).patch(hostile, swapImage)
	if same, others := mustRun(t, options(t, file, log.String())).Denied, mustRun(t, options(t, file, other.String())).Denied; same != 0 || others != 2 {
		t.Errorf("%d of the same and %d of the other updates are denied under:\n%s", same, others, file)
	}
}

func TestDeletedPodsAreForgotten(t *testing.T) {
	noFinalizers := func(p *corev1.Pod) { p.Finalizers = nil }
	terminate := func(p *corev1.Pod) { p.DeletionGracePeriodSeconds = new(int64(0)) }
	for name, test := range map[string]struct {
		log  *story
		held int
	}{
		"deleted":              {newStory(noFinalizers).write("delete", "kubelet", terminate), 0},
		"held by a finalizer":  {newStory(nil).write("delete", "kubelet", terminate), 1},
		"released":             {newStory(nil).write("delete", "kubelet", terminate).patch("job", noFinalizers), 0},
		"evicted when pending": {newStory(func(p *corev1.Pod) { p.Finalizers, p.Spec.NodeName = nil, "" }).event("create", "eviction", "drain", 201, `"requestObject":{}`), 0},
	} {
		h := newHistory(options(t, nil).Profile)
		for _, line := range test.log.lines {
			var e event
			decode([]byte(line), &e)
			h.apply(e.writes(&Coverage{})[0])
		}
		if len(h.pods) != test.held {
			t.Errorf("%s: %d pods are held", name, len(h.pods))
		}
	}
}
