package apiserver

import (
	"context"
	"slices"
	"testing"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"k8s.io/apiserver/pkg/endpoints/request"
	"k8s.io/apiserver/pkg/registry/generic"
	"k8s.io/apiserver/pkg/registry/generic/registry"
	"k8s.io/apiserver/pkg/registry/rest"
	"k8s.io/apiserver/pkg/storage/names"
	"k8s.io/apiserver/pkg/storage/storagebackend"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/preflight"
)

// hookGuardsAStore runs one story with and without the hook. Only the illegal update may differ.
func (s *suite) hookGuardsAStore(t *testing.T) {
	store := s.newStore(t)
	story := func(namespace string, hook rest.ValidateObjectUpdateFunc) (told []string) {
		ctx := request.WithNamespace(t.Context(), namespace)
		get := func() (*corev1.Pod, error) {
			object, err := store.Get(ctx, "web", &metav1.GetOptions{})
			pod, _ := object.(*corev1.Pod)
			return pod, err
		}
		update := func(what string, pod *corev1.Pod, options metav1.UpdateOptions, change func(*corev1.Pod)) {
			before, err := get()
			harness.Must(t, err)
			if pod == nil {
				pod = before.DeepCopy()
			}
			change(pod)
			_, _, err = store.Update(ctx, "web", rest.DefaultUpdatedObjectInfo(pod), rest.ValidateAllObjectFunc, hook, false, &options)
			result := "unchanged"
			if after, err := get(); apierrors.IsNotFound(err) {
				result = "gone"
			} else if after.ResourceVersion != before.ResourceVersion {
				result = "stored"
			}
			if err != nil {
				result += " " + string(apierrors.ReasonForError(err))
			}
			told = append(told, what+": "+result)
		}

		pod := webPod("web")
		pod.Namespace, pod.Finalizers = namespace, []string{"example.com/hold"}
		first, err := store.Create(ctx, pod, rest.ValidateAllObjectFunc, &metav1.CreateOptions{})
		harness.Must(t, err)
		swapImage := func(pod *corev1.Pod) { pod.Spec.Containers[0].Image += "0" }
		dropEnv := func(pod *corev1.Pod) { pod.Spec.Containers[0].Env = nil }
		update("legal", nil, metav1.UpdateOptions{}, swapImage)
		update("dry run", nil, metav1.UpdateOptions{DryRun: []string{metav1.DryRunAll}}, swapImage)
		update("stale", first.(*corev1.Pod), metav1.UpdateOptions{}, dropEnv)
		update("illegal", nil, metav1.UpdateOptions{}, dropEnv)
		_, _, err = store.Delete(ctx, "web", rest.ValidateAllObjectFunc, &metav1.DeleteOptions{})
		harness.Must(t, err)
		update("last finalizer", nil, metav1.UpdateOptions{}, func(pod *corev1.Pod) { pod.Finalizers = nil })
		return told
	}

	want := []string{"legal: stored", "dry run: unchanged", "stale: unchanged Conflict", "illegal: stored", "last finalizer: gone"}
	if got := story("without", rest.ValidateAllObjectUpdateFunc); !slices.Equal(got, want) {
		t.Errorf("without the hook: got %q, want %q", got, want)
	}
	want[3] = "illegal: unchanged Invalid"
	if got := story("with", preflight.Hook(validation.Main)); !slices.Equal(got, want) {
		t.Errorf("with the hook: got %q, want %q", got, want)
	}
}

func (s *suite) newStore(t *testing.T) *registry.Store {
	pods, v1 := corev1.Resource("pods"), corev1.SchemeGroupVersion
	format, _ := runtime.SerializerInfoForMediaType(scheme.Codecs.SupportedMediaTypes(), runtime.ContentTypeJSON)
	config := storagebackend.NewDefaultConfig("/generic", scheme.Codecs.CodecForVersions(format.Serializer, format.Serializer, v1, v1))
	config.Transport.ServerList = []string{s.EtcdURL}

	strategy := lenient{scheme.Scheme, names.SimpleNameGenerator}
	store := &registry.Store{
		NewFunc:                   func() runtime.Object { return &corev1.Pod{} },
		NewListFunc:               func() runtime.Object { return &corev1.PodList{} },
		DefaultQualifiedResource:  pods,
		SingularQualifiedResource: corev1.Resource("pod"),
		CreateStrategy:            strategy,
		UpdateStrategy:            strategy,
		DeleteStrategy:            strategy,
		TableConvertor:            rest.NewDefaultTableConvertor(pods),
	}
	harness.Must(t, store.CompleteWithOptions(&generic.StoreOptions{RESTOptions: generic.RESTOptions{
		StorageConfig: config.ForResource(pods), Decorator: generic.UndecoratedStorage, ResourcePrefix: "pods",
	}}))
	t.Cleanup(store.Destroy)
	return store
}

// lenient is a strategy with no validation of its own.
type lenient struct {
	runtime.ObjectTyper
	names.NameGenerator
}

func (lenient) NamespaceScoped() bool                                            { return true }
func (lenient) AllowCreateOnUpdate(context.Context) bool                         { return false }
func (lenient) AllowUnconditionalUpdate(context.Context) bool                    { return true }
func (lenient) Canonicalize(runtime.Object)                                      {}
func (lenient) PrepareForCreate(context.Context, runtime.Object)                 {}
func (lenient) PrepareForUpdate(_ context.Context, _, _ runtime.Object)          {}
func (lenient) Validate(context.Context, runtime.Object) field.ErrorList         { return nil }
func (lenient) WarningsOnCreate(context.Context, runtime.Object) []string        { return nil }
func (lenient) WarningsOnUpdate(_ context.Context, _, _ runtime.Object) []string { return nil }

func (lenient) ValidateUpdate(_ context.Context, _, _ runtime.Object) field.ErrorList { return nil }
