package review

import (
	"bytes"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

// bytesPerManagedField is about what a small map takes, which is what each field becomes once it is read.
const bytesPerManagedField = 256

// A record is the two pods' managedFields, still in the body, and what is needed to decode them.
type record struct {
	old, new jsontext.Value
	budget   budget
	options  json.Options
}

// DecodeManagedFields adds what Decode leaves out of both pods, within what is left of the review's
// size. It must be called while the body is still valid. On an error the pods are as they were.
func (r *Request) DecodeManagedFields() error {
	s := &decoding{budget: r.record.budget, options: r.record.options}
	var entries [2][]metav1.ManagedFieldsEntry
	for i, raw := range []jsontext.Value{r.record.old, r.record.new} {
		if err := s.spend(bytes.Count(raw, []byte("{")) * bytesPerManagedField); err != nil {
			return err
		}
		if err := s.decode(raw, reflect.ValueOf(&entries[i]).Elem()); err != nil {
			return within("metadata/managedFields", err)
		}
	}
	r.Old.ManagedFields, r.New.ManagedFields = entries[0], entries[1]
	return nil
}
