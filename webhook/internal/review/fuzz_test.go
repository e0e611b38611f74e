package review

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	jsonv2 "github.com/go-json-experiment/json"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// FuzzDecode holds the fast path to decoding everything. The fuzzer changes bytes, and the seed
// has the review rewritten, which gets past the syntax more often.
func FuzzDecode(f *testing.F) {
	captured, _ := filepath.Glob("../../testdata/captured/*.json")
	samples, _ := filepath.Glob("../../../manifests/samples/*.json")
	if len(captured) == 0 || len(samples) == 0 {
		f.Fatal("the seed reviews are missing")
	}
	for _, path := range slices.Concat(captured, samples) {
		body, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		for seed := range uint64(100) {
			f.Add(body, seed)
		}
	}
	for seed := range uint64(100) {
		f.Add(envelopeWith(batchPod, batchPod), seed)
	}
	compare := comparer(f)
	f.Fuzz(func(t *testing.T, body []byte, seed uint64) {
		if seed%100 != 0 {
			body = rewrite(body, seed)
		}
		compare(t, body)
	})
}

func comparer(t testing.TB) func(t *testing.T, body []byte) {
	strict, decoder := strictest(t)
	return func(t *testing.T, body []byte) {
		fast, fastErr := decoder.Decode(body, admitAll)
		if fastErr == nil && !json.Valid(body) {
			t.Fatalf("accepted what is not JSON:\n%s", body)
		}
		var plain envelope
		if jsonv2.Unmarshal(body, &plain, typedOptions()) != nil {
			return // The fast path need not find a fault in what it has no reason to read.
		}
		request := &plain.Request
		if plain.check(true) != nil || request.isPodUpdate() && (request.Old == nil || request.New == nil) {
			if fastErr == nil {
				t.Fatalf("accepted an incomplete review:\n%s", body)
			}
			return
		}
		if fastErr != nil {
			t.Fatalf("%v:\n%s", fastErr, body)
		}
		if !request.isPodUpdate() {
			request.Old, request.New = nil, nil
		} else {
			if request.Old.Namespace == "" && request.New.Namespace == "" {
				request.Old.Namespace = request.Namespace
			}
			if err := fast.DecodeManagedFields(); err != nil {
				t.Fatalf("%v:\n%s", err, body)
			}
		}
		if got, want := everythingSaid(strict, fast), everythingSaid(strict, request); got != want {
			t.Fatalf("fast:  %s\nplain: %s\n%s", got, want, body)
		}
	}
}

// everythingSaid gathers all that an answer or a log line is made from.
func everythingSaid(profile *policy.Profile, request *Request) string {
	said := fmt.Sprintln(request.UID, request.User, request.DryRun, request.Subresource)
	if request.New == nil {
		return said
	}
	update := validation.NewUpdate(request.Subresource, request.Old, request.New)
	now := time.Date(2027, 1, 1, 0, 0, 0, 0, time.UTC)
	decision, effect := profile.Decide(update, request.User), validation.Effect{}
	if !decision.BreaksRule() {
		effect = update.Forecast(now)
	}
	var diagnosis validation.Diagnosis
	if decision.BreaksRule() {
		diagnosis = update.Diagnose(validation.Circumstances{Now: now})
	}
	type everyField validation.Effect
	return said + fmt.Sprintln(request.Old.Namespace, request.Old.Name, request.Old.UID, request.Old.Spec.NodeName, request.Old.ResourceVersion, request.New.ResourceVersion,
		decision.Findings, decision.Describe(policy.Deny, effect), everyField(effect), update.LikelyCause(), diagnosis)
}
