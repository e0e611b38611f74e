// Package managedfields reads the API server's record of who last wrote each field of an object.
package managedfields

import (
	"encoding/json"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"
)

// Record is one object's metadata.managedFields.
type Record struct {
	entries []metav1.ManagedFieldsEntry
	fields  []tree
}

// A tree stands in for fieldpath.Set, which takes quadratic time to read keys that are out of order.
type tree map[string]tree

// Read takes time and memory in proportion to the entries' size.
func Read(entries []metav1.ManagedFieldsEntry) (Record, error) {
	record := Record{entries: entries, fields: make([]tree, len(entries))}
	for i, entry := range entries {
		if entry.FieldsV1 == nil {
			continue
		}
		if json.Unmarshal(entry.FieldsV1.GetRawBytes(), &record.fields[i]) != nil {
			return Record{}, fmt.Errorf("metadata.managedFields[%d].fieldsV1 is not a set of fields", i)
		}
	}
	return record, nil
}

// Owners returns the entries that own the field at path, or anything below it. The path has to end
// at an atomic list, map or struct, since the record does not look inside one.
func (r Record) Owners(path fieldpath.Path) []metav1.ManagedFieldsEntry {
	keys := make([]string, len(path))
	for i, element := range path {
		keys[i], _ = fieldpath.SerializePathElement(element) // What cannot be written is in no record.
	}
	var owners []metav1.ManagedFieldsEntry
	for i, fields := range r.fields {
		for _, key := range keys {
			fields = fields[key]
		}
		if fields != nil {
			owners = append(owners, r.entries[i])
		}
	}
	return owners
}
