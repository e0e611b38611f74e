package webhook

import (
	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/validate/content"
	"k8s.io/utils/lru"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

const maxWouldDenySeries = 2000

// wouldDeny shows where enforcing would hurt. It drops the series that was counted longest ago, so
// that nobody can fill it for good.
type wouldDeny struct {
	counter  *prometheus.CounterVec
	profiles []*policy.Profile
	series   *lru.Cache // whose keys are label values
}

func newWouldDeny(p *policy.Policy, counter *prometheus.CounterVec) *wouldDeny {
	w := &wouldDeny{counter: counter}
	w.series = lru.NewWithEvictionFunc(maxWouldDenySeries, func(key lru.Key, _ any) {
		labels := key.([3]string)
		counter.DeleteLabelValues(labels[:]...)
	})
	for _, name := range p.ProfileNames() {
		profile, _ := p.Profile(name) // It is one of the policy's own names.
		w.profiles = append(w.profiles, profile)
	}
	return w
}

func (w *wouldDeny) count(request *call, update validation.Update, decision policy.Decision) {
	if !decision.Allowed() || len(content.IsDNS1123Label(request.Old.Namespace)) > 0 {
		return
	}
	for kind := range decision.Counts {
		for _, profile := range w.profiles {
			if kind.Action != policy.Exempt && profile.Action(kind.Guard) == policy.Deny && profile.AlsoDenies(kind.Guard, update, request.User) {
				labels := [3]string{request.Old.Namespace, profile.Name(), kind.Guard}
				w.counter.WithLabelValues(labels[:]...).Inc()
				w.series.Add(labels, nil)
			}
		}
	}
}
