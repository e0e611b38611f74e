package harness

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	clientcmdapi "k8s.io/client-go/tools/clientcmd/api"
	"sigs.k8s.io/controller-runtime/pkg/envtest"
	"sigs.k8s.io/controller-runtime/pkg/log"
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
	apiServer := &envtest.APIServer{Path: Path("bin/kube-apiserver")}
	apiServer.Configure().Set("audit-policy-file", policyFile).Set("audit-log-path", auditLog).
		Set("audit-webhook-config-file", webhookFile).Set("audit-webhook-batch-max-wait", "100ms")

	log.SetLogger(logr.Discard())
	plane := envtest.ControlPlane{APIServer: apiServer, Etcd: &envtest.Etcd{Path: Path("bin/etcd")}}
	environment := &envtest.Environment{ControlPlane: plane, UseExistingCluster: new(false), ControlPlaneStartTimeout: 2 * time.Minute, ControlPlaneStopTimeout: time.Minute}
	_, err := environment.Start()
	Must(t, err)
	t.Cleanup(func() { Must(t, environment.Stop()) })
	return func(user string, groups ...string) *rest.Config {
		added, err := environment.AddUser(envtest.User{Name: user, Groups: append(groups, "system:masters")}, &rest.Config{QPS: -1})
		Must(t, err)
		return added.Config()
	}
}
