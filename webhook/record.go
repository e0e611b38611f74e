package webhook

import (
	"cmp"
	"encoding/hex"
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
	if id := traceID(c.traceparent); id != "" {
		fields = append(fields, zap.String("traceID", id))
	}
	return fields
}

// traceID reads a W3C traceparent header: version-traceid-parentid-flags.
func traceID(traceparent string) string {
	_, rest, _ := strings.Cut(traceparent, "-")
	id, _, _ := strings.Cut(rest, "-")
	if decoded, err := hex.DecodeString(id); err != nil || len(decoded) != 16 {
		return ""
	}
	return id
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
	return zap.Array("findings", zapcore.ArrayMarshalerFunc(func(array zapcore.ArrayEncoder) error {
		for i := range shown {
			if err := array.AppendObject((*loggedFinding)(&shown[i])); err != nil {
				return err
			}
		}
		return nil
	}))
}

type loggedFinding policy.Finding

func (f *loggedFinding) MarshalLogObject(object zapcore.ObjectEncoder) error {
	if f.Guard != "" {
		object.AddString("guard", f.Guard)
		object.AddString("match", oneLine(f.Match, maxLoggedRunes))
	} else {
		object.AddString("rule", f.Rule)
	}
	object.AddString("action", string(f.Action))
	object.AddString("field", f.Field)
	object.AddString("reason", f.Reason)
	if f.Exemption != "" {
		object.AddString("exemption", f.Exemption)
	}
	return nil
}

const maxLoggedRunes = 512

// logText is for what a caller wrote, which may be any length.
func logText(key, value string) zap.Field { return zap.String(key, oneLine(value, maxLoggedRunes)) }
