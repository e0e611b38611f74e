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
	counter *prometheus.CounterVec
	denying map[string][]*policy.Profile // by guard
	series  *lru.Cache                   // whose keys are label values
}

func newWouldDeny(p *policy.Policy, counter *prometheus.CounterVec) *wouldDeny {
	w := &wouldDeny{counter: counter, denying: map[string][]*policy.Profile{}}
	w.series = lru.NewWithEvictionFunc(maxWouldDenySeries, func(key lru.Key, _ any) {
		labels := key.([3]string)
		counter.DeleteLabelValues(labels[:]...)
	})
	guards := policy.Guards()
	for _, name := range p.ProfileNames() {
		profile, _ := p.Profile(name) // It is one of the policy's own names.
		for _, guard := range guards {
			if profile.Action(guard) == policy.Deny {
				w.denying[guard] = append(w.denying[guard], profile)
			}
		}
	}
	return w
}

func (w *wouldDeny) count(request *call, update validation.Update, decision policy.Decision) {
	if !decision.Allowed() || len(content.IsDNS1123Label(request.Old.Namespace)) > 0 {
		return
	}
	for kind := range decision.Counts {
		for _, profile := range w.denying[kind.Guard] {
			if kind.Action != policy.Exempt && profile.AlsoDenies(kind.Guard, update, request.User) {
				labels := [3]string{request.Old.Namespace, profile.Name(), kind.Guard}
				w.counter.WithLabelValues(labels[:]...).Inc()
				w.series.Add(labels, nil)
			}
		}
	}
}
