package webhook

import (
	"strconv"
	"strings"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/utils/lru"
	"k8s.io/utils/ptr"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

const maxNamespaceSeries = 2000

// A byNamespace counter drops the series that was counted longest ago, so that nobody can fill it for good.
type byNamespace func(namespace, profile, guard string)

func newByNamespace(factory promauto.Factory, name, help string) byNamespace {
	// With the label started, a restart makes new series. One that came back with its old value would hide its events.
	started := prometheus.Labels{"started": strconv.FormatInt(time.Now().Unix(), 10)}
	counter := factory.NewCounterVec(prometheus.CounterOpts{Name: name, Help: help, ConstLabels: started}, []string{"pod_namespace", "profile", "guard"})
	series := lru.NewWithEvictionFunc(maxNamespaceSeries, func(key lru.Key, _ any) {
		labels := key.([3]string)
		counter.DeleteLabelValues(labels[:]...)
	})
	return func(namespace, profile, guard string) {
		if len(content.IsDNS1123Label(namespace)) == 0 {
			counter.WithLabelValues(namespace, profile, guard).Inc()
			series.Add([3]string{namespace, profile, guard}, nil)
		}
	}
}

// countByNamespace shows where enforcing hurts, and where it would.
func (h *handler) countByNamespace(request *call, profile string, update validation.Update, decision policy.Decision) {
	byAccount := strings.HasPrefix(request.User.Username, "system:serviceaccount:")
	for kind := range decision.Counts {
		if kind.Guard == "" || kind.Action == policy.Exempt || ptr.Deref(request.DryRun, false) {
			continue
		} else if kind.Action == policy.Deny && byAccount {
			h.metrics.accountDenials(request.Namespace, profile, kind.Guard)
		}
		for _, name := range h.Policy.ProfileNames() {
			if other, _ := h.Policy.Profile(name); decision.Allowed() && other.Action(kind.Guard) == policy.Deny && other.AlsoDenies(kind.Guard, update, request.User) {
				h.metrics.wouldDeny(request.Namespace, name, kind.Guard)
			}
		}
	}
}
