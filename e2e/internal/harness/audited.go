package harness

import (
	"path/filepath"
	"testing"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
)

// Login returns the configuration of an administrator with that name and those further groups.
// It has a certificate of its own, since an audit policy does not see impersonation.
type Login func(user string, groups ...string) *rest.Config

// AuditedCluster runs a control plane until the test ends. It audits under the given policy,
// both to a file and in batches to a URL.
func AuditedCluster(t testing.TB, policyFile, auditLog, webhookURL string) Login {
	t.Helper()
	webhookFile := filepath.Join(t.TempDir(), "webhook.yaml")
	Must(t, clientcmd.WriteToFile(clientcmdapi.Config{
		Clusters:       map[string]*clientcmdapi.Cluster{"sink": {Server: webhookURL}},
		Contexts:       map[string]*clientcmdapi.Context{"sink": {Cluster: "sink"}},
		CurrentContext: "sink",
	}, webhookFile))
	cluster := Cluster(t, "", "audit-policy-file="+policyFile, "audit-log-path="+auditLog,
		"audit-webhook-config-file="+webhookFile, "audit-webhook-batch-max-wait=100ms", "disable-admission-plugins=ServiceAccount")
	return func(user string, groups ...string) *rest.Config {
		config, err := cluster.User(user, append(groups, "system:masters")...)
		Must(t, err)
		return config
	}
}
