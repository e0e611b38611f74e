// Package kubectl installs and runs the kubectl plugin, for tests and benchmarks.
package kubectl

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"

	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/clientcmd/api"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

// Plugin is a directory with kubectl-stillpod and a kubeconfig.
type Plugin struct{ Dir string }

// InstallPlugin runs go install into dir, and points the plugin at a cluster.
func InstallPlugin(dir string, cluster *rest.Config) (Plugin, error) {
	install := exec.Command("go", "install", "./cmd/kubectl-stillpod")
	install.Dir, install.Env = harness.Path("."), append(os.Environ(), "GOBIN="+dir)
	if output, err := install.CombinedOutput(); err != nil {
		return Plugin{}, fmt.Errorf("installing the plugin: %w\n%s", err, output)
	}
	const name = "test"
	return Plugin{dir}, clientcmd.WriteToFile(api.Config{
		CurrentContext: name,
		Contexts:       map[string]*api.Context{name: {Cluster: name, AuthInfo: name}},
		Clusters:       map[string]*api.Cluster{name: {Server: cluster.Host, CertificateAuthorityData: cluster.CAData}},
		AuthInfos:      map[string]*api.AuthInfo{name: {ClientCertificateData: cluster.CertData, ClientKeyData: cluster.KeyData, Token: cluster.BearerToken}},
	}, filepath.Join(dir, "kubeconfig"))
}

// Command runs the plugin by itself, outside the checkout.
func (p Plugin) Command(args ...string) *exec.Cmd {
	return p.command(filepath.Join(p.Dir, "kubectl-stillpod"), args)
}

// ThroughKubectl runs it as "kubectl stillpod", which needs kubectl on the PATH.
func (p Plugin) ThroughKubectl(args ...string) *exec.Cmd {
	return p.command("kubectl", append([]string{"stillpod"}, args...))
}

func (p Plugin) command(program string, args []string) *exec.Cmd {
	command := exec.Command(program, args...)
	command.Dir = p.Dir
	command.Env = append(os.Environ(), "KUBECONFIG="+filepath.Join(p.Dir, "kubeconfig"), "PATH="+p.Dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	return command
}
