package podfile

import (
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation/podjson"
	"github.com/stillpod/stillpod/validation/quantity"
)

func decode[T any](raw jsontext.Value, into *T, options ...json.Options) error {
	return reword(unmarshal(raw, into, options...))
}

func unmarshal[T any](raw jsontext.Value, into *T, options ...json.Options) error {
	return json.Unmarshal(raw, into, podjson.Options(), json.JoinOptions(options...))
}

// decodePods keeps to the server's limits.
func decodePods[T any](raw jsontext.Value, into *T, options ...json.Options) error {
	if _, err := podjson.Size(raw); err != nil {
		return err
	}
	return decode(raw, into, options...)
}

// reword replaces the library's errors, since they quote the value, which may be a secret.
func reword(err error) error {
	if err == nil {
		return nil
	}
	if semantic, ok := errors.AsType[*json.SemanticError](err); ok {
		switch at := semantic.JSONPointer; {
		case errors.Is(err, json.ErrUnknownName) && looksLikeAKey(at.LastToken()):
			return fmt.Errorf("unknown field %q", fieldPath(at))
		case errors.Is(err, json.ErrUnknownName):
			return fmt.Errorf("%s has an unknown field; is a space missing after a colon, or are quotes missing?", fieldPath(at.Parent()))
		case errors.Is(err, quantity.ErrRange):
			return fmt.Errorf("%s is out of range: %w", fieldPath(at), quantity.ErrRange)
		default:
			return fmt.Errorf("%s must be %s", fieldPath(at), describeType(semantic.GoType))
		}
	}
	if syntactic, ok := errors.AsType[*jsontext.SyntacticError](err); ok && errors.Is(err, jsontext.ErrDuplicateName) {
		return fmt.Errorf("%s: %s already set", fieldPath(syntactic.JSONPointer.Parent()), describeKey(syntactic.JSONPointer.LastToken()))
	}
	return errors.New("is not valid JSON")
}

// looksLikeAKey guards against a slip such as {value:hunter2}, which makes a key of a value.
func looksLikeAKey(name string) bool {
	return regexp.MustCompile(`^[A-Za-z][\w./-]{0,316}$`).MatchString(name)
}

func describeKey(name string) string {
	if looksLikeAKey(name) {
		return "key " + strconv.Quote(name)
	}
	return "a key is"
}

func fieldPath(pointer jsontext.Pointer) string {
	var path strings.Builder
	for token := range pointer.Tokens() {
		if _, err := strconv.Atoi(token); err == nil {
			path.WriteString("[" + token + "]")
		} else {
			path.WriteString("." + token)
		}
	}
	if path.Len() == 0 {
		return "the document"
	}
	return strings.TrimPrefix(path.String(), ".")
}

func describeType(t reflect.Type) string {
	for t != nil && t.Kind() == reflect.Pointer {
		t = t.Elem()
	}
	switch {
	case t == nil:
		return "of another type"
	case t == reflect.TypeFor[resource.Quantity]():
		return "a quantity, such as 100m or 1Gi"
	case t == reflect.TypeFor[metav1.Time]():
		return "a time, such as 2026-01-02T15:04:05Z"
	case t.Kind() == reflect.String:
		return "a string; put it in quotes"
	case t.Kind() == reflect.Bool:
		return "true or false"
	case t.Kind() == reflect.Int32, t.Kind() == reflect.Int64:
		return "a whole number that fits " + t.Kind().String()
	case t.Kind() == reflect.Slice:
		return "a list"
	case t.Kind() == reflect.Map:
		return "a mapping"
	default:
		return "a valid " + t.Name()
	}
}
