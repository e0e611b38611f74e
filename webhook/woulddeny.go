package webhook

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	"k8s.io/apimachinery/pkg/api/validate/content"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

const (
	maxWouldDenySeries = 2000
	otherNamespaces    = "(other)"
)

// wouldDeny shows where enforcing would hurt. Once it has its fill of series, it counts any
// further namespace as otherNamespaces.
type wouldDeny struct {
	counter *prometheus.CounterVec
	denying map[string][]*policy.Profile // by guard

	mutex  sync.Mutex
	series map[[3]string]prometheus.Counter
}

func newWouldDeny(p *policy.Policy, counter *prometheus.CounterVec) *wouldDeny {
	w := &wouldDeny{counter: counter, denying: map[string][]*policy.Profile{}, series: map[[3]string]prometheus.Counter{}}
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
	if !decision.Allowed() {
		return
	}
	for kind := range decision.Counts {
		for _, profile := range w.denying[kind.Guard] {
			if kind.Action != policy.Exempt && profile.AlsoDenies(kind.Guard, update, request.User) {
				w.counterFor([3]string{request.Old.Namespace, profile.Name(), kind.Guard}).Inc()
			}
		}
	}
}

func (w *wouldDeny) counterFor(labels [3]string) prometheus.Counter {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if w.series[labels] == nil && (len(w.series) >= maxWouldDenySeries || len(content.IsDNS1123Label(labels[0])) > 0) {
		labels[0] = otherNamespaces
	}
	if w.series[labels] == nil {
		w.series[labels] = w.counter.WithLabelValues(labels[:]...)
	}
	return w.series[labels]
}
