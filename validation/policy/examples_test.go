package policy

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
)

func TestEachGuardsExamples(t *testing.T) {
	loaded, err := merge(document{Profiles: map[string]profileSpec{"strict": {Frozen: exampleFrozen()}}})
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range allGuards() {
		keysFired := func(on validation.Subresource, old, new *corev1.Pod) (keys []string) {
			for finding := range loaded.profiles["strict"].GuardFindings(validation.NewUpdate(on, old, new), authenticationv1.UserInfo{}) {
				if finding.Guard == g.name {
					keys = append(keys, finding.Match)
				}
			}
			return slices.Compact(slices.Sorted(slices.Values(keys)))
		}
		passes, firedOn := false, map[validation.Subresource]bool{}
		for _, e := range g.examples {
			old, new := e.pods()
			if got := keysFired(e.on, old, new); !slices.Equal(got, e.fires) {
				t.Errorf("%s, %s: got %q, want %q", g.name, e.name, got, e.fires)
			}
			if got := keysFired(e.on, onlyReads(t, g, old), onlyReads(t, g, new)); !slices.Equal(got, e.fires) {
				t.Errorf("%s, %s: with only the fields in reads, got %q, want %q", g.name, e.name, got, e.fires)
			}
			if g.keys != nil && slices.ContainsFunc(e.fires, func(key string) bool { return !slices.Contains(g.keys, key) }) {
				t.Errorf("%s, %s: %q is not among the guard's keys", g.name, e.name, e.fires)
			}
			passes, firedOn[e.on] = passes || e.fires == nil, firedOn[e.on] || e.fires != nil
		}
		if !passes || slices.ContainsFunc(g.on, func(on validation.Subresource) bool { return !firedOn[on] }) {
			t.Errorf("%s needs an example that passes, and one that fires at each of its endpoints", g.name)
		}
	}
}

// onlyReads returns the least of a pod that the server may decode for a guard.
func onlyReads(t *testing.T, g guard, pod *corev1.Pod) *corev1.Pod {
	var prune func(path string, value json.RawMessage) json.RawMessage
	prune = func(path string, value json.RawMessage) json.RawMessage {
		var members map[string]json.RawMessage
		var entries []json.RawMessage
		switch {
		case slices.Contains(g.reads, path):
		case json.Unmarshal(value, &entries) == nil:
			for i := range entries {
				entries[i] = prune(path, entries[i])
			}
			value, _ = json.Marshal(entries)
		case json.Unmarshal(value, &members) == nil:
			for name := range members {
				members[name] = prune(strings.TrimPrefix(path+"."+name, "."), members[name])
			}
			value, _ = json.Marshal(members)
		default:
			return json.RawMessage("null")
		}
		return value
	}
	whole, _ := json.Marshal(pod)
	var pruned corev1.Pod
	if err := json.Unmarshal(prune("", whole), &pruned); err != nil {
		t.Fatal(err)
	}
	return &pruned
}

func TestAGuardsCELReadsWhatItsGoDoes(t *testing.T) {
	field := regexp.MustCompile(`(?:[oO]bject|pod)\.(metadata|spec|status)\)?\.\??(\w+)`)
	for _, g := range allGuards() {
		for _, found := range field.FindAllStringSubmatch(strings.TrimPrefix(g.cel.sign, specChanged)+" "+g.cel.changed+" "+g.cel.keys, -1) {
			path := found[1] + "." + found[2]
			if !slices.ContainsFunc(g.reads, func(read string) bool { return strings.HasPrefix(read+".", path+".") }) {
				t.Errorf("the CEL of %s reads %s, which is not in reads", g.name, path)
			}
		}
		if g.cel.sign == "" || g.cel.sign == specChanged && g.cel.changed == "" || g.cel.keys == "" || g.cel.subject == "" || g.cel.remedy == "" {
			t.Errorf("the CEL of %s is incomplete", g.name)
		}
	}
}
