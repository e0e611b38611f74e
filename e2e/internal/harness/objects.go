package harness

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// Objects are Kubernetes objects of any kind.
type Objects []*unstructured.Unstructured

// ParseObjects reads a YAML stream.
func ParseObjects(stream []byte) (all Objects, err error) {
	for documents := utilyaml.NewYAMLReader(bufio.NewReader(bytes.NewReader(stream))); ; {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return all, nil
		}
		object := &unstructured.Unstructured{}
		if err := errors.Join(err, yaml.UnmarshalStrict(document, &object.Object)); err != nil {
			return nil, err
		}
		if len(object.Object) > 0 {
			all = append(all, object)
		}
	}
}

// OfKind decodes strictly, so a misspelt field is an error, as is finding none.
func OfKind[T any](all Objects, kind string) (typed []*T, err error) {
	for _, object := range all {
		if object.GetKind() == kind {
			data, marshalErr := object.MarshalJSON()
			typed = append(typed, new(T))
			err = errors.Join(err, marshalErr, yaml.UnmarshalStrict(data, typed[len(typed)-1]))
		}
	}
	if len(typed) == 0 {
		return nil, fmt.Errorf("there is no %s", kind)
	}
	return typed, err
}

// ReadYAML strictly decodes the first object in a file of the repository.
func ReadYAML[T any](relative string) (*T, error) {
	data, err := os.ReadFile(Path(relative))
	all, parseErr := ParseObjects(data)
	if err := errors.Join(err, parseErr); err != nil {
		return nil, err
	}
	typed, err := OfKind[T](all[:1], all[0].GetKind())
	return typed[0], err
}

// ClientConfig sends a webhook's calls to one of this server's routes. They go through a Service,
// as in a cluster, because the API server speaks HTTP/2 to a loopback URL and HTTP/1.1 to a Service.
func (s *Server) ClientConfig(path string) admissionregistrationv1.WebhookClientConfig {
	port, _ := strconv.ParseInt(s.URL[strings.LastIndex(s.URL, ":")+1:], 10, 32)
	return admissionregistrationv1.WebhookClientConfig{
		Service:  &admissionregistrationv1.ServiceReference{Namespace: loopback, Name: loopback, Port: new(int32(port)), Path: &path},
		CABundle: s.CA,
	}
}

// A Trial is one install's admission objects, among others in one API server.
type Trial struct {
	// Name tells its objects from the others', and is the value of TrialLabel on the pods that they judge.
	// With no name, the objects are installed as they are.
	Name string
	// Server gets the webhooks' calls.
	Server *Server
}

// TrialLabel puts a pod under a trial.
const TrialLabel = "example.com/trial"

// Objects returns a stream's objects as the trial installs them. A named one has no check on namespaces.
func (t Trial) Objects(stream []byte) (installed []client.Object, err error) {
	all, err := ParseObjects(stream)
	selector := map[string]string{TrialLabel: t.Name}
	for _, object := range all {
		hooks, _ := object.Object["webhooks"].([]any)
		for _, hook := range hooks {
			fields := hook.(map[string]any)
			path, _, _ := unstructured.NestedString(fields, "clientConfig", "service", "path")
			calls, _ := json.Marshal(t.Server.ClientConfig(path))
			fields["clientConfig"] = json.RawMessage(calls)
			if t.Name != "" {
				err = errors.Join(err, unstructured.SetNestedStringMap(fields, selector, "objectSelector", "matchLabels"))
			}
		}
		if t.Name != "" {
			if object.GetName() == "stillpod-namespaces" {
				continue
			}
			object.SetName(object.GetName() + "-" + t.Name)
			switch object.GetKind() {
			case "ValidatingAdmissionPolicy":
				err = errors.Join(err, unstructured.SetNestedStringMap(object.Object, selector, "spec", "matchConstraints", "objectSelector", "matchLabels"))
			case "ValidatingAdmissionPolicyBinding":
				err = errors.Join(err, unstructured.SetNestedField(object.Object, object.GetName(), "spec", "policyName"))
			}
		}
		// Through JSON, so that the object holds only what DeepCopy can copy.
		data, marshalErr := object.MarshalJSON()
		err = errors.Join(err, marshalErr, object.UnmarshalJSON(data))
		installed = append(installed, object)
	}
	return installed, err
}
