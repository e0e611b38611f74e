package tools

import (
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

// These two label their own pod, with a token that is bound to it.

func freeAddress(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	harness.Must(t, err)
	harness.Must(t, listener.Close())
	return listener.Addr().String()
}

// filesIn returns a directory that has these files, and that any user can read and write.
func filesIn(t *testing.T, files map[string]string) string {
	dir, err := os.MkdirTemp("", "stillpod-tool")
	harness.Must(t, err)
	t.Cleanup(func() { harness.Must(t, os.RemoveAll(dir)) })
	harness.Must(t, os.Chmod(dir, 0o777))
	for name, content := range files {
		harness.Must(t, os.WriteFile(filepath.Join(dir, name), []byte(content), 0o644))
	}
	return dir
}

func TestPatroni(t *testing.T) {
	needs(t, "presets: [{name: patroni, namespace: "+namespace+"}]", func(b *bed) func() error {
		postgres, _ := filepath.Glob("/usr/lib/postgresql/*/bin")
		harness.Must(b.t, unless(len(postgres) > 0, "install Debian's patroni and postgresql"))
		config := b.account("shop/app", b.pod("db-0", "labels: {app: db, cluster-name: db}"))
		command := exec.Command("patroni", "patroni.yaml")
		command.Dir = filesIn(b.t, map[string]string{
			"ca.crt": string(config.CAData),
			"kubeconfig": fmt.Sprintf(`{current-context: a, contexts: [{name: a, context: {cluster: a, user: a}}],
  clusters: [{name: a, cluster: {server: %q, certificate-authority: ca.crt}}], users: [{name: a, user: {token: %q}}]}`, config.Host, config.BearerToken),
			"patroni.yaml": fmt.Sprintf(`{scope: db, name: db-0, kubernetes: {context: a, namespace: shop, labels: {app: db}}, bootstrap: {dcs: {loop_wait: 1}},
  restapi: {listen: %q, connect_address: "db-0:8008"},
  postgresql: {listen: %q, connect_address: "db-0:5432", bin_dir: %s, data_dir: data, pgpass: pgpass, parameters: {unix_socket_directories: ""},
    authentication: {superuser: {username: postgres}, replication: {username: standby}}}}`, freeAddress(b.t), freeAddress(b.t), postgres[0]),
		})
		if os.Getuid() == 0 { // PostgreSQL refuses to be root.
			const nobody = 65534
			command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
		}
		b.run(command, "KUBECONFIG=kubeconfig", "HOME="+command.Dir)
		return func() error {
			role := b.get("db-0").Labels["role"]
			return unless(role == "master" || role == "primary", "its role is "+role)
		}
	})
}

func TestVault(t *testing.T) {
	needs(t, "presets: [{name: vault, namespace: "+namespace+"}]", func(b *bed) func() error {
		config := b.account("shop/app", b.pod("vault-0", "labels: {app: vault}"))
		server, err := url.Parse(config.Host)
		harness.Must(b.t, err)
		// Vault reads its token only where a pod has it, so it gets mounts of its own.
		const inPod = `at=/run/secrets/kubernetes.io/serviceaccount && mount -t tmpfs tmpfs /run && mkdir -p $at && cp token ca.crt $at && exec "$0" server -config vault.hcl`
		command := exec.Command("unshare", "--map-root-user", "--mount", "sh", "-c", inPod, harness.Path("bin/conda/bin/vault"))
		command.Dir = filesIn(b.t, map[string]string{"token": config.BearerToken, "ca.crt": string(config.CAData), "vault.hcl": fmt.Sprintf(`
disable_mlock = true
api_addr = "http://%s"
cluster_addr = "http://%s"
listener "tcp" { address = %[1]q, cluster_address = %[2]q, tls_disable = true }
storage "raft" { path = "." }
service_registration "kubernetes" { namespace = "shop", pod_name = "vault-0" }`, freeAddress(b.t), freeAddress(b.t))})
		b.run(command, "KUBERNETES_SERVICE_HOST="+server.Hostname(), "KUBERNETES_SERVICE_PORT="+server.Port())
		return b.hasLabel("vault-0", "vault-sealed", "true")
	})
}
