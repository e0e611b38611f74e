package review

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
)

// A rewriter edits a review and writes it as no API server would.
type rewriter struct {
	*rand.Rand
	out bytes.Buffer
	// One value in this many is spelt differently.
	oddness int
}

func rewrite(body []byte, seed uint64) []byte {
	var review map[string]any
	if json.Unmarshal(body, &review) != nil {
		return body
	}
	r := &rewriter{Rand: rand.New(rand.NewPCG(seed, 0))}
	r.oddness = []int{3, 30, 300, 1 << 30}[r.IntN(4)]
	if request, ok := review["request"].(map[string]any); ok {
		if r.IntN(3) == 0 {
			request["subResource"] = []string{"", "status", "resize", "ephemeralcontainers"}[r.IntN(4)]
		}
		for range r.IntN(3) {
			side := []string{"object", "oldObject"}[r.IntN(2)]
			request[side] = r.edit(request[side], 0)
		}
	}
	r.write(review)
	return r.out.Bytes()
}

// edit changes one place in a value.
func (r *rewriter) edit(value any, depth int) any {
	descend := depth < 2 || r.IntN(5) > 0
	switch v := value.(type) {
	case map[string]any:
		delete(v, "managedFields") // so that the edit lands elsewhere
		if keys := slices.Sorted(maps.Keys(v)); len(keys) > 0 && descend {
			key := keys[r.IntN(len(keys))]
			if v[key] = r.edit(v[key], depth+1); v[key] == nil && r.IntN(2) == 0 {
				delete(v, key)
			}
			return v
		}
	case []any:
		if len(v) > 0 && descend {
			at := r.IntN(len(v))
			v[at] = r.edit(v[at], depth+1)
			return v
		}
		slices.Reverse(v)
		return []any{v, v[:len(v)/2], append(v, v...), nil}[r.IntN(4)]
	case string:
		return []any{"", "1", "1000m", "app", "10.0.0.9", "Never", nil}[r.IntN(7)]
	case float64:
		return v + float64(r.IntN(3)-1)
	case bool:
		return !v
	}
	return nil
}

func (r *rewriter) odd() bool { return r.IntN(r.oddness) == 0 }

func (r *rewriter) write(value any) {
	if r.odd() {
		r.out.WriteString(" \r\n\t")
	}
	switch v := value.(type) {
	case map[string]any:
		keys := slices.Sorted(maps.Keys(v))
		if r.odd() {
			r.Shuffle(len(keys), func(i, j int) { keys[i], keys[j] = keys[j], keys[i] })
		}
		if len(keys) > 0 && r.IntN(3000) == 0 {
			keys = append(keys, keys[0])
		}
		r.writeEach("{}", len(keys), func(i int) {
			r.write(keys[i])
			r.out.WriteByte(':')
			r.write(v[keys[i]])
		})
	case []any:
		r.writeEach("[]", len(v), func(i int) { r.write(v[i]) })
	default:
		text, _ := json.Marshal(v) // It came from JSON.
		if len(text) > 2 && text[0] == '"' && strings.ContainsRune("abcdefghijklmnopqrstuvwxyz", rune(text[1])) && r.odd() {
			text = fmt.Appendf(nil, `"\u%04x%s`, text[1], text[2:])
		}
		r.out.Write(text)
	}
}

func (r *rewriter) writeEach(brackets string, count int, write func(i int)) {
	r.out.WriteByte(brackets[0])
	for i := range count {
		if i > 0 {
			r.out.WriteByte(',')
		}
		write(i)
	}
	r.out.WriteByte(brackets[1])
}
