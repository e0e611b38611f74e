package diff

import (
	"fmt"
	"reflect"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// Kind says what happened at a path.
type Kind int

// The kinds of change. A list that lost all its entries is Removed.
const (
	Modified Kind = iota
	Added
	Removed
	Reordered
)

// Change is one difference.
type Change struct {
	Path *field.Path
	// Steps lead from the root to Path.
	Steps []Step
	Kind  Kind
	// From and To are empty where the value could be a secret.
	From, To string
	// Gained, Lost and Moved name the entries of a list, by index where they have no name.
	Gained, Lost, Moved []string
}

// String describes the change without its path, as in "changed from 1 to 2".
func (c Change) String() string {
	switch {
	case c.Kind == Reordered:
		return "reordered " + text.List(c.Moved)
	case len(c.Gained) > 0 && len(c.Lost) > 0:
		return "gained " + text.List(c.Gained) + " and lost " + text.List(c.Lost)
	case len(c.Gained) > 0:
		return "gained " + text.List(c.Gained)
	case len(c.Lost) > 0:
		return "lost " + text.List(c.Lost)
	case c.Kind == Added && c.To != "":
		return "set to " + c.To
	case c.Kind == Added:
		return "added"
	case c.Kind == Removed:
		return "removed"
	case c.From != "":
		return "changed from " + c.From + " to " + c.To
	default:
		return "changed"
	}
}

func leafChange(path *field.Path, old, new reflect.Value) Change {
	change := Change{Path: path, From: printable(path, old), To: printable(path, new)}
	switch {
	case !old.IsValid():
		change.Kind = Added
	case !new.IsValid(), new.Kind() == reflect.String && new.IsZero():
		change.Kind = Removed
	case old.Kind() == reflect.String && old.IsZero():
		change.Kind = Added
	}
	return change
}

// printable renders numbers, booleans, quantities and enumerations. Free text can hold a
// secret, so it is printed only for the few fields known not to.
func printable(path *field.Path, v reflect.Value) string {
	switch {
	case !v.IsValid():
		return ""
	case v.Type() == reflect.TypeFor[resource.Quantity]():
		quantity := as[resource.Quantity](v)
		return text.Plain(quantity.String())
	case v.CanInt(), v.Kind() == reflect.Bool:
		return fmt.Sprint(v)
	case v.Kind() != reflect.String:
		return ""
	}
	at := path.String()
	if v.Type() != reflect.TypeFor[string]() || strings.HasSuffix(at, "].image") || at == "spec.nodeName" {
		return text.Quote(v.String())
	}
	return ""
}

// Step leads from a struct, a list or a map to one of its members. It stays unrendered until a
// difference is found, since most fields have none.
type Step struct {
	Parent reflect.Type
	// Index is that of a struct field or a list entry, and Key that of a map entry.
	Index int
	Key   string
	// Old and New are the member's values. One that a map lacks is invalid.
	Old, New reflect.Value
}

// Name returns the member's name in JSON, which a list entry and an inlined struct lack.
func (s Step) Name() string {
	if s.Parent.Kind() != reflect.Struct {
		return s.Key
	}
	name, _, _ := strings.Cut(s.Parent.Field(s.Index).Tag.Get("json"), ",")
	return name
}

// OmitsEmpty reports whether JSON leaves the member out when it is zero.
func (s Step) OmitsEmpty() bool {
	return s.Parent.Kind() == reflect.Struct && strings.Contains(s.Parent.Field(s.Index).Tag.Get("json"), ",omitempty")
}
