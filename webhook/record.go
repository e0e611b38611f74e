package webhook

import (
	"cmp"
	"fmt"
	"strings"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"
	"k8s.io/utils/ptr"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

// maxRecorded bounds the findings in a log line or an audit annotation.
const maxRecorded = 25

func auditAnnotations(profile string, decision policy.Decision, effect validation.Effect) map[string]string {
	annotations := map[string]string{
		"profile":  profile,
		"decision": decision.Outcome(),
		"findings": summary(decision),
	}
	if !decision.BreaksRule() {
		annotations["effect"] = effect.String()
	}
	if decision.NeedsAGrant {
		annotations["granted"] = "true"
	}
	if used := decision.Exemptions; len(used) > 0 {
		annotations["exemptions"] = strings.Join(used, "; ")
	}
	return annotations
}

func summary(decision policy.Decision) string {
	var parts []string
	shown, total := recorded(decision)
	for _, finding := range shown {
		parts = append(parts, string(finding.Action)+" "+cmp.Or(finding.Guard, finding.Rule)+" "+finding.Field)
	}
	if total > len(shown) {
		parts = append(parts, fmt.Sprintf("and %d more", total-len(shown)))
	}
	return strings.Join(parts, "; ")
}

// recorded keeps every kind of finding in a record that cannot hold them all.
func recorded(decision policy.Decision) (shown []policy.Finding, total int) {
	for _, count := range decision.Counts {
		total += count
	}
	if total <= maxRecorded {
		return decision.Findings, total
	}
	seen := map[policy.Kind]int{}
	for _, finding := range decision.Findings {
		kind := policy.Kind{Guard: finding.Guard, Action: finding.Action}
		if seen[kind]++; seen[kind] <= maxRecorded/len(decision.Counts) {
			shown = append(shown, finding)
		}
	}
	return shown, total
}

func (c *call) logFields() []zap.Field {
	fields := append(make([]zap.Field, 0, 16),
		logText("uid", c.UID),
		logText("user", c.User.Username),
		logText("namespace", c.Namespace),
		logText("pod", c.Name),
		logText("subresource", string(c.Subresource)),
		zap.String("remote", c.remote),
		zap.Bool("clientVerified", c.clientVerified),
	)
	if c.undecoded != "" {
		fields = append(fields, zap.String("undecoded", c.undecoded))
	}
	if c.DryRun != nil || c.New != nil { // It may be in the part of the body that was not read.
		fields = append(fields, zap.Bool("dryRun", ptr.Deref(c.DryRun, false)))
	}
	if span := c.span.SpanContext(); span.HasTraceID() {
		fields = append(fields, zap.Stringer("traceID", span.TraceID()))
	}
	return fields
}

func decisionFields(profile string, decision policy.Decision, effect validation.Effect) []zap.Field {
	_, total := recorded(decision)
	fields := []zap.Field{
		zap.String("profile", profile),
		zap.String("decision", decision.Outcome()),
		findingsField(decision),
		zap.Int("findingCount", total),
	}
	if used := decision.Exemptions; len(used) > 0 {
		fields = append(fields, zap.Strings("exemptions", used))
	}
	if !decision.BreaksRule() {
		fields = append(fields, zap.Dict("effect", zap.String("summary", effect.String()),
			zap.String("source", effect.Source), zap.String("operation", effect.Operation), zap.String("sync", effect.Sync)))
	}
	return fields
}

func findingsField(decision policy.Decision) zap.Field {
	shown, _ := recorded(decision)
	var logged []zapcore.ObjectMarshaler
	for _, f := range shown {
		fields := []zap.Field{zap.String("rule", f.Rule)}
		if f.Guard != "" {
			fields = []zap.Field{zap.String("guard", f.Guard), logText("match", f.Match)}
		}
		fields = append(fields, zap.String("action", string(f.Action)), zap.String("field", f.Field), zap.String("reason", f.Reason))
		if f.Exemption != "" {
			fields = append(fields, zap.String("exemption", f.Exemption))
		}
		logged = append(logged, zap.DictObject(fields...))
	}
	return zap.Objects("findings", logged)
}

const maxLoggedRunes = 512

// logText is for what a caller wrote, which may be any length.
func logText(key, value string) zap.Field { return zap.String(key, oneLine(value, maxLoggedRunes)) }
