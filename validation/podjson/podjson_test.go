package podjson

import "testing"

// The webhook's tests hold the sizes to what each value of a pod allocates.
func TestSizeCountsOnlyOutsideStrings(t *testing.T) {
	for text, want := range map[string]int{
		`{"a":[1,{"b":2,"c":[null,null]}]}`: 3*MemberSize + 4*EntrySize,
		`["[,:\"{", "\\", ":"]`:             3 * EntrySize,
		`]]}[1,2]`:                          2 * EntrySize,
		`["never ends\`:                     EntrySize,
	} {
		if got, err := Size([]byte(text)); err != nil || got != want+ByteSize*len(text) {
			t.Errorf("%s: got %d and %v", text, got, err)
		}
	}
}
