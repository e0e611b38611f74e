package main

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

// admissionFiles returns what "stillpod manifests --explain" prints, with the explanations apart.
func admissionFiles(loaded *policy.Policy) (map[string][]byte, error) {
	base, err := manifests.Admission(loaded, manifests.Options{})
	if err != nil {
		return nil, err
	}
	withExplain, err := manifests.Admission(loaded, manifests.Options{Explain: true})
	files := map[string][]byte{"base/webhooks.yaml": append([]byte(generated), base...)}
	for object := range bytes.SplitSeq(withExplain, []byte("\n---\n")) {
		if !bytes.Contains(base, object) {
			files["components/explain/webhook.yaml"] = fmt.Appendf(nil, "%s%s\n", generated, object)
		}
	}
	return files, err
}

// monitoringFiles copies the chart's alerts and dashboard, since a component cannot read outside itself.
func monitoringFiles(dir string, loaded *policy.Policy) (map[string][]byte, error) {
	alerts, alertsErr := os.ReadFile(filepath.Join(dir, "chart/files/alerts.yaml"))
	dashboard, dashboardErr := os.ReadFile(filepath.Join(dir, "chart/files/dashboard.json"))
	_, groups, _ := bytes.Cut(bytes.TrimSpace(alerts), []byte("\ngroups:"))
	groups = bytes.ReplaceAll(bytes.ReplaceAll(groups, []byte("POLICY_HASH"), []byte(loaded.Hash())), []byte("\n"), []byte("\n  "))
	const rule = "apiVersion: monitoring.coreos.com/v1\nkind: PrometheusRule\nmetadata:\n  name: stillpod\n  namespace: stillpod\nspec:\n  groups:"
	return map[string][]byte{
		"components/monitoring/alerts.yaml":    fmt.Appendf(nil, "%s%s%s\n", generated, rule, groups),
		"components/monitoring/dashboard.json": dashboard,
	}, errors.Join(alertsErr, dashboardErr)
}
