package oracle

import (
	"fmt"
	"slices"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/managedfields"
	"k8s.io/client-go/applyconfigurations"
	"k8s.io/client-go/kubernetes/scheme"
	podregistry "k8s.io/kubernetes/pkg/registry/core/pod"
	"sigs.k8s.io/structured-merge-diff/v6/fieldpath"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/e2e/internal/podedit"
	"github.com/stillpod/stillpod/validation"
)

// A recorder keeps managedFields with the API server's own code and schema.
type recorder map[validation.Subresource]*managedfields.FieldManager

func newRecorder(t *testing.T) recorder {
	r, kind := recorder{}, corev1.SchemeGroupVersion.WithKind("Pod")
	for subresource, filter := range map[validation.Subresource]map[fieldpath.APIVersion]fieldpath.Filter{
		validation.Main:                fieldpath.NewExcludeFilterSetMap(podregistry.Strategy.GetResetFields()),
		validation.Resize:              podregistry.ResizeStrategy.GetResetFieldsFilter(),
		validation.EphemeralContainers: podregistry.EphemeralContainersStrategy.GetResetFieldsFilter(),
	} {
		var err error
		r[subresource], err = managedfields.NewDefaultFieldManager(applyconfigurations.NewTypeConverter(scheme.Scheme),
			scheme.Scheme, scheme.Scheme, scheme.Scheme, kind, kind.GroupVersion(), string(subresource), filter)
		harness.Must(t, err)
	}
	return r
}

// record returns the managedFields that a write by manager leads to.
func (r recorder) record(subresource validation.Subresource, old, sent *corev1.Pod, manager string) ([]metav1.ManagedFieldsEntry, error) {
	old, sent = old.DeepCopy(), with(sent, nil).DeepCopy()
	old.APIVersion, old.Kind, sent.APIVersion, sent.Kind = "v1", "Pod", "v1", "Pod"
	recorded, err := r[subresource].Update(old, sent, manager)
	if err != nil {
		return nil, err
	}
	return recorded.(*corev1.Pod).ManagedFields, nil
}

func with(pod *corev1.Pod, record []metav1.ManagedFieldsEntry) *corev1.Pod {
	recorded := *pod
	recorded.ManagedFields = record
	return &recorded
}

// TestOriginIsNeverWrong has each refused edit made by the caller, and then by admission.
func TestOriginIsNeverWrong(t *testing.T) {
	all, err := podedit.All(0)
	harness.Must(t, err)
	refused := slices.DeleteFunc(all, func(c podedit.Case) bool {
		sent, err := c.Sent()
		harness.Must(t, err)
		return c.Subresource == validation.Status || len(validation.NewUpdate(c.Subresource, c.Old, sent).Errors()) == 0
	})
	pods, err := podedit.Pods()
	harness.Must(t, err)
	r := newRecorder(t)
	onlyALabel := func(*corev1.Pod) *corev1.Pod {
		return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"example.com/mine": "yes"}}}
	}

	for name, setting := range map[string]struct {
		// created is the part of the pod that its creator sent. Admission added the rest.
		created func(*corev1.Pod) *corev1.Pod
		caller  string
		// known is the least share of the edits, in percent, that must get an origin.
		known int
	}{
		"another manager": {(*corev1.Pod).DeepCopy, "editor", 85},
		"the creator":     {(*corev1.Pod).DeepCopy, "creator", 85},
		"an unowned spec": {onlyALabel, "editor", 85},
	} {
		stored, annotated := map[string]*corev1.Pod{}, map[string][]metav1.ManagedFieldsEntry{}
		for _, pod := range pods {
			record, err := r.record(validation.Main, &corev1.Pod{}, setting.created(pod), "creator")
			harness.Must(t, err)
			record[0].Time = new(metav1.NewTime(time.Now().Add(-time.Hour)))
			stored[pod.Name] = with(pod, record)
			harmless := pod.DeepCopy()
			metav1.SetMetaDataAnnotation(&harmless.ObjectMeta, "example.com/harmless", "yes")
			annotated[pod.Name], err = r.record(validation.Main, stored[pod.Name], harmless, setting.caller)
			harness.Must(t, err)
		}
		for _, want := range []validation.Origin{validation.OriginCaller, validation.OriginAdmission} {
			known := forEach(t, refused, func(i int, sent *corev1.Pod) (bool, error) {
				c, old := refused[i], stored[refused[i].Old.Name]
				record, err := old.ManagedFields, error(nil)
				if want == validation.OriginCaller {
					record, err = r.record(c.Subresource, old, sent, setting.caller)
				} else if c.Subresource == validation.Main {
					record = annotated[old.Name]
				}
				got := validation.NewUpdate(c.Subresource, old, with(sent, record)).Diagnose(validation.DiagnoseOptions{Now: time.Now()})
				if err == nil && got.Origin != want && got.Origin != validation.OriginUnknown {
					err = fmt.Errorf("with %s, the origin is %s, but stillpod says %q", name, want, got.Advice)
				}
				return got.Origin == want, err
			})
			t.Logf("%s: found the origin %s in %d of %d refused updates", name, want, known, len(refused))
			if known*100 < len(refused)*setting.known || len(refused) < 1000 {
				t.Errorf("%s: too few", name)
			}
		}
	}
}
