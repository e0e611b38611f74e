package policy_test

import (
	"reflect"
	"testing"

	"github.com/stillpod/stillpod/validation/policy"
)

func TestParseTag(t *testing.T) {
	both := policy.Tag{Profile: "protect", Guards: []string{"image", "node-status"}}
	for message, want := range map[string]policy.Tag{
		"any words " + both.String(): both,
		"goes to [stillpod profile=forged guards=owners] (guard owners) " + both.String() + " Ask us.": {both.Profile, both.Guards, "Ask us."},
		"stillpod: metadata.labels[a] (guard labels): set":                                             {Guards: []string{"labels"}},
		"another webhook (guard dog): barks":                                                           {},
	} {
		if got := policy.ParseTag(message); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: got %+v", message, got)
		}
	}
}
