package plugin

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	registrationv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/manifests"
)

func add(path, value string) string {
	return fmt.Sprintf(`{"op": "add", "path": %q, "value": %s}`, path, value)
}

// mutations are keyed by the fields that they change. The pod's last two containers are alike, so only line numbers tell them apart.
func mutations() map[string]string {
	const variable = `{"name": "TRACE", "value": "` + secret + `"}`
	return map[string]string{
		"spec.containers[0].env":                        add("/spec/containers/0/env/-", variable),
		"spec.containers[0].env[0].value":               add("/spec/containers/0/env/0/value", `"new-`+secret+`"`),
		"spec.containers[1].env":                        add("/spec/containers/1/env", "["+variable+"]"),
		"spec.containers[2].env":                        add("/spec/containers/2/env", "["+variable+"]"),
		"spec.containers[2].args":                       add("/spec/containers/2/args", `["`+secret+`"]`),
		"spec.containers[1].imagePullPolicy":            add("/spec/containers/1/imagePullPolicy", `"Always"`),
		"spec.containers[1].securityContext":            add("/spec/containers/1/securityContext", `{"runAsUser": 1}`),
		"spec.containers[0].resources.requests[cpu]":    add("/spec/containers/0/resources/requests/cpu", `"1"`),
		"spec.containers[0].resources.requests[memory]": add("/spec/containers/0/resources/requests/memory", `"1Gi"`),
		"spec.containers":                               add("/spec/containers/-", `{"name": "late", "image": "late:1"}`),
		"spec.nodeSelector":                             add("/spec/nodeSelector", `{"pool": "a"}`),
		"spec.imagePullSecrets":                         add("/spec/imagePullSecrets", `[{"name": "registry"}]`),
		"spec.securityContext.fsGroup":                  add("/spec/securityContext/fsGroup", `1`),
		"spec.containers[2].volumeMounts spec.volumes": add("/spec/volumes/0", `{"name": "certs", "emptyDir": {}}`) + "," +
			add("/spec/containers/2/volumeMounts/-", `{"name": "certs", "mountPath": "/certs"}`),
	}
}

func (s *suite) why(t *testing.T) {
	const namespace = "stuck"
	s.namespace(t, namespace, "protect")
	create := func(name, operations string) *corev1.Pod {
		pod := webPod(namespace, name)
		pod.Annotations, pod.Finalizers = map[string]string{patchAnnotation: operations}, []string{"example.com/hold"}
		pod.Spec.Containers = append(pod.Spec.Containers, corev1.Container{Name: "a", Image: "side:1"}, corev1.Container{Name: "b", Image: "side:1"})
		harness.Must(t, s.Create(pod))
		return pod
	}
	create("healthy", "")
	create("swapped", add("/spec/containers/0/image", `"mirror.example.com/web:1"`))
	harness.Must(t, s.Admin.Delete(t.Context(), create("web", mutations()["spec.containers[0].env"]), client.GracePeriodSeconds(0)))
	harness.Must(t, s.Admin.Delete(t.Context(), create("held", ""), client.GracePeriodSeconds(0)))
	s.keep(t, mutator(t, "adds-env", namespace, registrationv1.Update), mutator(t, "elsewhere", "other", registrationv1.Update))
	s.keep(t, mutator(t, "on-delete", namespace, registrationv1.Delete))

	names := []string{"refused: an update that changes nothing", "refused: an update that removes the finalizers", `changed on the way: spec.containers\[0\].env`,
		"mutatingwebhookconfiguration/adds-env +adds-env.example.com", "!elsewhere|on-delete|explain", "to CREATE", "stays Terminating.*example.com/hold"}
	t.Run("without explain", func(t *testing.T) { s.await(t, "why -n stuck web", 1, append(names, "!warning")...) })
	t.Run("with explain", func(t *testing.T) {
		s.install(t, s.stillpod, "", manifests.Options{Explain: true})
		s.await(t, "why -n stuck pod/web", 1, append(names, "TRACE", "admission made this change")...)
		s.await(t, "why -n stuck swapped", 1, "profile protect refuses", `changed on the way: spec.containers\[0\].image`, "adds-env")
	})
	t.Run("a change that is let through", func(t *testing.T) {
		s.await(t, "why -n stuck swapped", 0, "accepted", `changed on the way: spec.containers\[0\].image`, "adds-env")
	})
	t.Run("a healthy pod", func(t *testing.T) {
		s.await(t, "why -n stuck healthy", 0, "^accepted: .*\naccepted: .*\n$")
		s.await(t, "why -n stuck held", 0, "Terminating until .*example.com/hold")
		harness.Must(t, s.Admin.Get(t.Context(), client.ObjectKey{Namespace: namespace, Name: "held"}, &corev1.Pod{}))
	})
	t.Run("the field, from Kubernetes' diff", func(t *testing.T) {
		number := 0
		for fields, operations := range mutations() {
			number++
			report := decode[struct{ Updates []struct{ Changed []string } }](t, s.run(t, "", "why", "-n", namespace, create(fmt.Sprint("pod-", number), operations).Name, "-o", "json"))
			if got := report.Updates[0].Changed; !slices.Equal(got, strings.Fields(fields)) {
				t.Errorf("got %q, want %s", got, fields)
			}
		}
	})
	t.Run("a webhook that is down", func(t *testing.T) {
		down := mutator(t, "untrusted", namespace, registrationv1.Update)
		down.Webhooks[0].ClientConfig.CABundle = s.stillpod.CA
		s.keep(t, down)
		s.await(t, "why -n stuck healthy", 1, "the call to untrusted.example.com failed", "!changed on the way", "fix: repair")
	})
	t.Run("a mutating policy", s.whyWithAPolicy)
	t.Run("could not tell", func(t *testing.T) {
		s.await(t, "why -n stuck absent", 2, "not found")
		s.grant(t, "getter", "get", "pods")
		s.await(t, "why -n stuck web --as getter", 2, `verbs: \["patch"\]`)
		s.grant(t, "patcher", "get patch", "pods")
		s.await(t, "why -n stuck web --as patcher", 1, "changed on the way", `resources: \["mutatingwebhookconfigurations"\]`, "fix: limit")
	})
}

func (s *suite) whyWithAPolicy(t *testing.T) {
	mapping, err := s.Admin.RESTMapper().RESTMapping(registrationv1.SchemeGroupVersion.WithKind("MutatingAdmissionPolicy").GroupKind())
	harness.Must(t, err)
	object := func(kind, name, spec string) client.Object {
		u := &unstructured.Unstructured{}
		harness.Must(t, yaml.Unmarshal(fmt.Appendf(nil, "{apiVersion: %s, kind: %s, metadata: {name: %s}, spec: %s}", mapping.GroupVersionKind.GroupVersion(), kind, name, spec), u))
		return u
	}
	const spec = `{reinvocationPolicy: Never, matchConditions: [{name: always, expression: "true"}],
		matchConstraints: {resourceRules: [{operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]},
		mutations: [{patchType: JSONPatch, jsonPatch: {expression: "[JSONPatch{op: 'add', path: '/spec/hostname', value: 'late'}]"}}]}`
	bind := func(name, namespace string) client.Object {
		return object("MutatingAdmissionPolicyBinding", name, "{policyName: "+name+", matchResources: {namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: "+namespace+"}}}}")
	}
	s.keep(t, object("MutatingAdmissionPolicy", "names-host", spec), bind("names-host", "stuck"), object("MutatingAdmissionPolicy", "elsewhere", spec), bind("elsewhere", "other"))
	s.await(t, "why -n stuck healthy", 1, "changed on the way: spec.hostname", "mutatingadmissionpolicy/names-host +- +always", "!elsewhere")
}
