package replay

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	jsonpatch "gopkg.in/evanphx/json-patch.v4"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
)

// The libraries' time grows with the square of a list, their memory with depth times size, and
// each copy in a JSON patch can double the pod. A patch beyond these limits is not applied.
const (
	maxRequestBytes = 3 << 20 // the API server's own
	maxPatchTokens  = 200_000
	maxPatchDepth   = 20
	maxNestedBytes  = 8 << 20 // depth times size
	maxMergeSteps   = 10_000_000
)

// patched returns each pod that a patch can have made of old. An event does not record the content
// type, so an object is tried both as a strategic merge patch, which is also what a server-side
// apply adds to a pod, and as a plain one.
func patched(pods podDecoder, old *corev1.Pod, patch []byte) (results []*corev1.Pod) {
	stored, _ := json.Marshal(old) // No field of a pod can fail to.
	pod, sent := shapeOf(stored), shapeOf(patch)
	longest := pod.longestList + sent.entries
	size, tokens := len(stored)+len(patch), pod.tokens+sent.tokens
	if sent.depth > maxPatchDepth || sent.depth*len(patch) > maxNestedBytes ||
		tokens > maxPatchTokens || sent.lists*longest*longest > maxMergeSteps {
		return nil
	}
	try := func(apply func() ([]byte, error)) {
		defer func() { _ = recover() }() // Both libraries panic on some malformed patches.
		if merged, err := apply(); err == nil {
			if pod, err := pods.pod(merged); err == nil {
				results = append(results, pod)
			}
		}
	}
	if jsontext.Value(patch).Kind() == '[' {
		operations, err := jsonpatch.DecodePatch(patch)
		// The tests passed when it was sent, perhaps on a field that the log leaves out.
		operations = slices.DeleteFunc(operations, func(o jsonpatch.Operation) bool { return o.Kind() == "test" })
		if err == nil && isAffordable(operations, size, tokens) {
			try(func() ([]byte, error) { return operations.Apply(stored) })
		}
		return results
	}
	try(func() ([]byte, error) { return strategicpatch.StrategicMergePatch(stored, patch, corev1.Pod{}) })
	// The two differ only in lists and directives.
	if sent.lists > 0 && !sent.hasDirective {
		try(func() ([]byte, error) { return jsonpatch.MergePatch(stored, patch) })
	}
	return results
}

func isAffordable(operations jsonpatch.Patch, size, tokens int) bool {
	for _, operation := range operations {
		path, _ := operation.Path()
		from, err := operation.From()
		if err == nil { // A move counts as a copy, since it can deepen the pod.
			size, tokens = 2*size, 2*tokens
		}
		if size > maxRequestBytes || tokens > maxPatchTokens || strings.Count(path+from, "/") > maxPatchDepth {
			return false
		}
	}
	return true
}

// A shape is what decides the cost of patching with some JSON.
type shape struct {
	tokens, depth               int
	lists, entries, longestList int
	hasDirective                bool
}

func shapeOf(value []byte) (s shape) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(value), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	for ; ; s.tokens++ {
		within, before := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return s
		}
		s.depth = max(s.depth, decoder.StackDepth())
		switch isName := within == '{' && before%2 == 0; {
		case token.Kind() == ']':
			s.lists, s.entries, s.longestList = s.lists+1, s.entries+int(before), max(s.longestList, int(before))
		case isName && strings.HasPrefix(token.String(), "$"):
			s.hasDirective = true
		}
	}
}
