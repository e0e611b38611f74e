// Package scan finds pods that were changed in place, from what the cluster still knows of them.
package scan

import (
	"context"
	"errors"
	"fmt"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/cluster"
)

// Finding is one field that was changed after its pod was created.
type Finding struct {
	Namespace string `json:"namespace"`
	Pod       string `json:"pod"`
	// Guard is the one that judges such a change, or "unknown".
	Guard string `json:"guard"`
	Field string `json:"field"`
	// Manager is empty if the record does not name one. Time is that manager's latest change to the pod.
	Manager string       `json:"manager"`
	Time    *metav1.Time `json:"time,omitempty"`
	Reason  string       `json:"reason"`
}

// Report is the result of a scan.
type Report struct {
	Pods     int       `json:"pods"`
	Changed  int       `json:"changedPods"`
	Findings []Finding `json:"findings"`
	// Unread says which owners could not be read, and why.
	Unread []string `json:"unread,omitempty"`
	// Limits says what the scan cannot see.
	Limits []string `json:"limits"`
}

// Options selects the pods. An empty namespace means all.
type Options struct {
	Namespace, Selector string
	PageSize            int64
	// Progress is told after each page how many pods have been read.
	Progress func(pods int)
}

// Run holds one page of pods at a time.
func Run(ctx context.Context, client cluster.Client, options Options) (Report, error) {
	guards, err := newGuards()
	if err != nil {
		return Report{}, err
	}
	report := Report{Findings: []Finding{}, Limits: []string{
		"managers name themselves, the record can be cleared, and it does not show who removed a field",
	}}
	owners, unrecorded := newOwners(client), 0
	for next := (metav1.ListOptions{LabelSelector: options.Selector, Limit: options.PageSize}); ; {
		page, err := client.CoreV1().Pods(options.Namespace).List(ctx, next)
		if token := resumeToken(err); token != "" && token != next.Continue {
			next.Continue = token
			continue
		} else if err != nil {
			return Report{}, err
		}
		report.noteUnread(owners.fetch(ctx, page.Items))
		for i := range page.Items {
			pod := examine(&page.Items[i], owners, guards)
			report.Findings = append(report.Findings, pod.findings...)
			report.Changed += min(1, len(pod.findings))
			if pod.record.creator == nil {
				unrecorded++
			}
		}
		report.Pods += len(page.Items)
		options.Progress(report.Pods)
		if next.Continue = page.Continue; next.Continue == "" {
			break
		}
	}
	if unrecorded > 0 {
		report.Limits = append(report.Limits, fmt.Sprintf("%d of the pods have no record of their creation in managedFields, so less can be seen of them", unrecorded))
	}
	return report, nil
}

// resumeToken returns where to go on, if a list has outlived the snapshot that it started from.
func resumeToken(err error) string {
	if status, ok := errors.AsType[*apierrors.StatusError](err); ok && apierrors.IsResourceExpired(err) {
		return status.Status().Continue
	}
	return ""
}

func (r *Report) noteUnread(errs []error) {
	const most = 20
	for _, err := range errs {
		if text := cluster.Explain(err); len(r.Unread) < most && !slices.Contains(r.Unread, text) {
			r.Unread = append(r.Unread, text)
		}
	}
}
