package main

import (
	"fmt"
	"time"

	"github.com/stillpod/stillpod/cmd/internal/terminal"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/replay"
)

func renderReport(p *terminal.Page, report *replay.Report) {
	coverage := report.Coverage
	verdict := fmt.Sprintf(" of %d judged updates would be denied under profile %s", coverage.Judged, report.Profile)
	if shortfall := coverage.Shortfall(); shortfall != "" {
		verdict += "; " + shortfall
	}
	if report.Denied > 0 {
		p.Line(policy.Deny, fmt.Sprint(report.Denied), verdict)
	} else {
		p.Line(policy.Exempt, "0", verdict)
	}

	exempt := 0
	for _, group := range report.Groups {
		if group.Action == policy.Exempt {
			exempt += group.Count
			continue
		}
		key := ""
		if group.Key != "" {
			key = ", key " + group.Key
		}
		p.Plain("")
		p.Line(group.Action, fmt.Sprintf("%-6s", group.Action), fmt.Sprintf("%dx guard %s, user %s, namespace %s%s", group.Count, group.Guard, group.User, group.Namespace, key))
		p.Plain(fmt.Sprintf("      e.g. %s at %s: %s: %s", group.Example.Pod, group.Example.Time.Format(time.RFC3339), group.Example.Field, group.Example.Reason))
		if group.Preset != "" {
			p.Plain("      the preset " + group.Preset + " exempts this")
		}
	}
	for _, mutator := range report.Mutators {
		p.Plain("")
		p.Plain(fmt.Sprintf("Mutating webhook %s (configuration %s) patched an immutable field in %d of the updates that Kubernetes refused", mutator.Webhook, mutator.Configuration, mutator.Count))
		p.Plain(fmt.Sprintf("      e.g. %s at %s: %s", mutator.Example.Pod, mutator.Example.Time.Format(time.RFC3339), mutator.Example.Field))
	}

	p.Plain("")
	p.Plain(fmt.Sprintf("Coverage: judged %d of %d stored updates", coverage.Judged, coverage.Updates))
	for _, line := range coverage.Details() {
		p.Plain(line)
	}
	if exempt > 0 {
		p.Plain(fmt.Sprintf("%6d lifted by an exemption (-o json lists such findings)", exempt))
	}
	for _, note := range report.Notes {
		p.Plain("Note: " + note)
	}
}
