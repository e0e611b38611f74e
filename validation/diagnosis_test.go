package validation_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/internal/podtest"
)

// entry is a record of fields, last written so many minutes after the pod started.
func entry(manager string, minute int, fields string) metav1.ManagedFieldsEntry {
	return metav1.ManagedFieldsEntry{
		Manager: manager, Operation: metav1.ManagedFieldsOperationUpdate, FieldsV1: metav1.NewFieldsV1(fields),
		Time: new(metav1.NewTime(podtest.Started().Add(time.Duration(minute) * time.Minute))),
	}
}

// e2e holds the origin to the API server's own records. These cases are about what is made of it.
func TestDiagnose(t *testing.T) {
	const (
		now         = 60
		label       = `{"f:metadata":{"f:labels":{"f:tier":{}}}}`
		args        = `{"f:spec":{"f:containers":{"k:{\"name\":\"app\"}":{"f:args":{}}}}}`
		tolerations = `{"f:spec":{"f:tolerations":{}}}`
	)
	record := func(entries ...metav1.ManagedFieldsEntry) podtest.Change {
		return func(p *corev1.Pod) { p.ManagedFields = entries }
	}
	other := entry("kubelet", 0, `{"f:status":{}}`)
	ownsArgs := record(other, entry("creator", 0, args))
	labelled := func(p *corev1.Pod) {
		p.Labels["tier"], p.ManagedFields = "front", append(p.ManagedFields, entry("editor", now, label))
	}
	noArgs, newArgs := func(p *corev1.Pod) { app(p).Args = nil }, func(p *corev1.Pod) { app(p).Args[0] = "-v" }
	reorder := func(p *corev1.Pod) { slices.Reverse(p.Spec.InitContainers) }
	pull := func(p *corev1.Pod) { app(p).ImagePullPolicy = corev1.PullAlways }
	tolerate := func(key string, effect corev1.TaintEffect) podtest.Change {
		return func(p *corev1.Pod) {
			p.Spec.Tolerations = append(p.Spec.Tolerations, corev1.Toleration{Key: key, Operator: corev1.TolerationOpExists, Effect: effect})
		}
	}
	redundant := all(record(other, entry("creator", 0, tolerations)), tolerate(corev1.TaintNodeNotReady, ""), tolerate(corev1.TaintNodeMemoryPressure, corev1.TaintEffectNoSchedule))
	dropFirst := func(p *corev1.Pod) { p.Spec.Tolerations = p.Spec.Tolerations[1:] }

	for name, test := range map[string]struct {
		subresource   validation.Subresource
		given, change podtest.Change
		byKubernetes  bool
		// want is the origin, the cause and whether the caller is blameless.
		want, says string
	}{
		"removed by the caller":       {given: ownsArgs, change: all(noArgs, record(other)), want: "caller old-client false", says: "old client"},
		"removed by a controller":     {given: ownsArgs, change: all(noArgs, record(other)), byKubernetes: true, want: "caller edit false"},
		"removed by admission":        {given: ownsArgs, change: all(noArgs, labelled), want: "admission mutating-webhook true", says: "not the caller"},
		"removed with no record":      {change: noArgs, want: "unknown mutating-webhook false", says: "has no managedFields"},
		"removed with a bad record":   {given: record(entry("creator", 0, `{"f:spec":1}`)), change: noArgs, want: "unknown mutating-webhook false", says: "malformed"},
		"removed, but never owned":    {given: record(other), change: all(noArgs, labelled), want: "unknown old-client false", says: "do not show it"},
		"no record, and a controller": {change: noArgs, byKubernetes: true, want: "unknown mutating-webhook true", says: "make no such change"},
		"added by admission to an update that changes nothing": {
			given: ownsArgs, change: func(p *corev1.Pod) { p.Spec.Hostname = "injected" }, want: "admission mutating-webhook true",
		},
		"a manifest":                 {given: ownsArgs, change: func(p *corev1.Pod) { p.Spec.NodeName = "" }, want: "unknown manifest false"},
		"a bad label":                {change: func(p *corev1.Pod) { p.Labels["tier"] = "?" }, want: "unknown  false"},
		"reordered":                  {given: ownsArgs, change: reorder, want: "unknown reordered false", says: "a mutating webhook"},
		"reordered for a controller": {given: ownsArgs, change: reorder, byKubernetes: true, want: "unknown mutating-webhook true"},

		"changed by its owner": {given: ownsArgs, change: all(newArgs, record(other, entry("creator", now, args))), want: "caller edit false"},
		"changed by kubectl apply": {
			given:  ownsArgs,
			change: all(newArgs, record(other, entry("creator", now, args)), func(p *corev1.Pod) { p.Annotations[corev1.LastAppliedConfigAnnotation] = "{}" }),
			want:   "caller edit false",
		},
		"changed as its owner changes more": {
			given:  ownsArgs,
			change: all(newArgs, record(other, entry("creator", now, args)), func(p *corev1.Pod) { p.Labels["app"] = "other" }),
			want:   "unknown mutating-webhook false",
		},
		"changed within a second of its owner's write": {given: record(entry("creator", now, args)), change: newArgs, want: "unknown mutating-webhook false"},
		"changed as its owner is merged away": {
			given: ownsArgs, change: all(newArgs, record(other, entry("ancient-changes", 0, args)), labelled), want: "admission mutating-webhook true",
		},

		"AlwaysPullImages": {
			given: ownsArgs, change: all(labelled, pull, func(p *corev1.Pod) { app(p).Image = "web:2" }),
			want: "admission admission-plugin true", says: "the AlwaysPullImages plugin sets",
		},
		"pulls forced with no new image": {given: ownsArgs, change: all(labelled, pull), want: "admission mutating-webhook true", says: "AlwaysPullImages"},
		"PodTolerationRestriction":       {given: redundant, change: all(labelled, dropFirst), want: "admission admission-plugin true", says: "give it the operator Exists"},
		"the same, as the caller adds one": {
			given: redundant, change: all(dropFirst, tolerate("spot", ""), record(other, entry("editor", now, tolerations))),
			want: "unknown admission-plugin false", says: "PodTolerationRestriction",
		},
		"a toleration that nothing covers": {given: redundant, change: all(labelled, func(p *corev1.Pod) { p.Spec.Tolerations = p.Spec.Tolerations[2:] }), want: "admission mutating-webhook true"},
		"LimitRanger with no record": {
			subresource: validation.Resize,
			change:      all(limit("ephemeral-storage", "1Gi"), func(p *corev1.Pod) { p.Annotations["kubernetes.io/limit-ranger"] = "set" }),
			want:        "admission admission-plugin false", says: "LimitRange",
		},
	} {
		old, new := podtest.Pair(test.given, test.change)
		d := validation.NewUpdate(test.subresource, old, new).Diagnose(validation.DiagnoseOptions{Now: podtest.Started().Add(now * time.Minute), ByKubernetes: test.byKubernetes})
		advice := strings.Join(d.Advice, "; ")
		if got := fmt.Sprintf("%s %s %t", d.Origin, d.Cause, d.Blameless); got != test.want || !strings.Contains(advice, test.says) ||
			strings.Contains(advice, "old client") != (d.Cause == validation.CauseOldClient) {
			t.Errorf("%s: got %s with %q, want %s", name, got, advice, test.want)
		}
		// This is what is left of a warning in the longest answer.
		if slices.ContainsFunc(d.Advice, func(line string) bool { return len(line) > 182 }) {
			t.Errorf("%s: too long: %q", name, d.Advice)
		}
	}
}
