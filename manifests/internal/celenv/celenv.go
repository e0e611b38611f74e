// Package celenv is CEL as an API server has it, for the generator and for tests. No shipped binary imports it.
package celenv

import (
	"encoding/json"
	"reflect"
	"strings"

	"github.com/google/cel-go/cel"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/version"
	apiservercel "k8s.io/apiserver/pkg/cel"
	"k8s.io/apiserver/pkg/cel/environment"
	"k8s.io/apiserver/pkg/cel/library"
)

// ForChecking knows the fields of a pod. Any further variables have no static type.
func ForChecking(variables ...string) (*cel.Env, error) {
	return newEnv(typeOf(reflect.TypeFor[corev1.Pod]()), variables)
}

// ForRunning gives the pods no static type, as an API server does, and has its limit on cost.
func ForRunning(variables ...string) (*cel.Env, error) {
	return newEnv(apiservercel.DynType, variables)
}

func newEnv(pod *apiservercel.DeclType, variables []string) (*cel.Env, error) {
	// The oldest supported API server, 1.34, accepts only what 1.33 could evaluate.
	oldest := version.MajorMinor(1, 33)
	request := typeOf(reflect.TypeFor[admissionv1.AdmissionRequest]())
	options := []cel.EnvOption{
		cel.Variable("object", pod.CelType()), cel.Variable("oldObject", pod.CelType()), cel.Variable("request", request.CelType()),
		cel.Variable("authorizer", library.AuthorizerType),
	}
	for _, name := range append([]string{"variables", "namespaceObject"}, variables...) {
		options = append(options, cel.Variable(name, cel.DynType))
	}
	set, err := environment.MustBaseEnvSet(oldest).Extend(
		environment.VersionedOptions{IntroducedVersion: oldest, EnvOptions: options, DeclTypes: []*apiservercel.DeclType{pod, request}})
	if err != nil {
		return nil, err
	}
	return set.NewExpressionsEnv(), nil
}

// typeOf describes a Go type by its JSON.
func typeOf(t reflect.Type) *apiservercel.DeclType {
	switch kind := t.Kind(); {
	case reflect.PointerTo(t).Implements(reflect.TypeFor[json.Marshaler]()):
		return apiservercel.DynType
	case kind == reflect.Pointer:
		return typeOf(t.Elem())
	case kind == reflect.Slice:
		return apiservercel.NewListType(typeOf(t.Elem()), -1)
	case kind == reflect.Map:
		return apiservercel.NewMapType(apiservercel.StringType, typeOf(t.Elem()), -1)
	case kind == reflect.Struct:
		return apiservercel.NewObjectType("kubernetes."+t.Name(), fieldsOf(t))
	case kind == reflect.String:
		return apiservercel.StringType
	case kind == reflect.Bool:
		return apiservercel.BoolType
	default:
		return apiservercel.IntType
	}
}

func fieldsOf(t reflect.Type) map[string]*apiservercel.DeclField {
	fields := map[string]*apiservercel.DeclField{}
	for _, field := range reflect.VisibleFields(t) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && isInline(t, field) {
			fields[name] = apiservercel.NewDeclField(name, typeOf(field.Type), false, nil, nil)
		}
	}
	return fields
}

// isInline is false of a field such as a pod's Name, which in JSON is inside its metadata.
func isInline(t reflect.Type, field reflect.StructField) bool {
	return len(field.Index) == 1 || strings.TrimSuffix(t.Field(field.Index[0]).Tag.Get("json"), ",inline") == ""
}
