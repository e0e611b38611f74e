package manifests

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	admissionregistrationv1 "k8s.io/api/admissionregistration/v1"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"

	"github.com/stillpod/stillpod/certs"
	"github.com/stillpod/stillpod/e2e/internal/harness"
)

// eachValueEmptied returns a values file for every key and every key within one, with that key null.
func eachValueEmptied(t *testing.T) (files []string) {
	data, err := os.ReadFile(harness.Path("manifests/chart/values.yaml"))
	harness.Must(t, err)
	var defaults map[string]any
	harness.Must(t, yaml.Unmarshal(data, &defaults))
	for key, value := range defaults {
		files = append(files, key+": null")
		members, _ := value.(map[string]any)
		for member := range members {
			files = append(files, fmt.Sprintf("%s: {%s: null}", key, member))
		}
	}
	return files
}

func TestTheChartRendersWithEachValueEmptied(t *testing.T) {
	for _, values := range eachValueEmptied(t) {
		var switchedOn []string
		for _, part := range []string{"monitoring", "networkPolicy"} {
			if !strings.HasPrefix(values, part+": null") && !strings.HasPrefix(values, part+": {enabled") {
				switchedOn = append(switchedOn, "--set="+part+".enabled=true")
			}
		}
		server := ofKind[appsv1.Deployment](t, mustTemplate(t, values, switchedOn...), "Deployment")[0].Spec
		if c := server.Template.Spec.Containers[0]; *server.Replicas != 2 || c.Image != "localhost/stillpod:dev" || c.Ports[0].ContainerPort != 10250 || c.Ports[1].ContainerPort != 8080 {
			t.Errorf("%s: got %+v", values, server)
		}
	}
}

func TestTheChartAsASubchart(t *testing.T) {
	parent := t.TempDir()
	harness.Must(t, os.CopyFS(filepath.Join(parent, "charts/stillpod"), os.DirFS(harness.Path("manifests/chart"))))
	write := func(name, content string) {
		harness.Must(t, os.WriteFile(filepath.Join(parent, name), []byte(content), 0o600))
	}
	write("Chart.yaml", "{apiVersion: v2, name: shop, version: 1.0.0, dependencies: [{name: stillpod, version: 0.0.0, condition: stillpod.enabled}]}")
	for _, values := range append(eachValueEmptied(t), "mode: native") {
		write("values.yaml", "stillpod:\n  enabled: true\n  "+values)
		stream, err := exec.Command(harness.Path("bin/helm"), "template", parent, "--namespace=shop").CombinedOutput()
		if err != nil || !strings.Contains(string(stream), `operator: NotIn, values: ["kube-system"]}`) || strings.Contains(string(stream), `"kube-system", "shop"`) {
			t.Errorf("%s: it does not render, or excludes the parent's namespace: %v: %.500s", values, err, stream)
		}
	}
}

func TestTheChartRefusesAnOldCluster(t *testing.T) {
	for version, want := range map[string]bool{"v1.33.9": false, "v1.34.1-eks-113cf36": true, "v1.34.0-gke.1+k3s1": true} {
		if _, err := helm(t, "", "template", "--kube-version="+version); (err == nil) != want {
			t.Errorf("%s: got %v", version, err)
		}
	}
}

// Helm applies server-side, so it meets the injector as the owner of a field.
func TestAnUpgradeAfterTheCAWasInjected(t *testing.T) {
	cluster := clusterWithCRDs(t)
	harness.Must(t, cluster.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "stillpod"}}))
	kubeconfig := "--kubeconfig=" + harness.Kubeconfig(t, cluster.Config)
	upgrade := func(values string, flags ...string) error {
		_, err := helm(t, values, append([]string{"upgrade", "--install", kubeconfig}, flags...)...)
		return err
	}
	configuration := &admissionregistrationv1.ValidatingWebhookConfiguration{}
	trusts := func(want []byte) {
		t.Helper()
		harness.Must(t, cluster.Admin.Get(t.Context(), client.ObjectKey{Name: "stillpod"}, configuration))
		for _, hook := range configuration.Webhooks {
			if string(hook.ClientConfig.CABundle) != string(want) {
				t.Errorf("%s trusts %.60q", hook.Name, hook.ClientConfig.CABundle)
			}
		}
	}
	injected, err := certs.NewAuthority()
	harness.Must(t, err)
	own, err := certs.NewAuthority()
	harness.Must(t, err)

	harness.Must(t, upgrade(""))
	trusts(nil)
	for i := range configuration.Webhooks {
		configuration.Webhooks[i].ClientConfig.CABundle = injected.Cert
	}
	harness.Must(t, cluster.Admin.Update(t.Context(), configuration, client.FieldOwner("cert-manager-cainjector")))
	harness.Must(t, upgrade("policy: {presets: [tekton]}"))
	trusts(injected.Cert)

	fromSecret := fmt.Sprintf("certificates: {source: secret, caBundle: %q}", own.Cert)
	if err := upgrade(fromSecret); err == nil || !strings.Contains(err.Error(), "conflict") {
		t.Errorf("the manual says that this needs --force-conflicts, but got %v", err)
	}
	harness.Must(t, upgrade(fromSecret, "--force-conflicts"))
	trusts(own.Cert)
}
