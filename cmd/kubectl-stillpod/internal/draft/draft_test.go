package draft

import (
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/rbac"
	"github.com/stillpod/stillpod/cmd/kubectl-stillpod/internal/scan"
)

func TestAPresetIsSwitchedOnOnlyForWhatNoTenantCanPlant(t *testing.T) {
	everywhere, inOne := &rbac.Writer{Everywhere: true}, &rbac.Writer{Namespaces: sets.New("default")}
	for _, test := range []struct {
		account string
		bound   *rbac.Writer
		want    string
	}{
		{"elastic-system/elastic-operator", everywhere, "\n- eck\n"},
		{"elastic-system/elastic-operator", inOne, "\n- eck\n"},
		{"elastic-system/elastic-operator", nil, "presets:\n\n# Roles"},
		{"tenant/elastic-operator", everywhere, "\n# - name: eck\n"},
		{"default/mariadb-operator", everywhere, "\n- mariadb\n"},
		{"default/mariadb-operator", inOne, "\n# - name: mariadb\n"},
		{"tenant/vc-team", everywhere, "\n# - name: vcluster\n"},
	} {
		d, file := &Draft{Presets: shippedPresets()}, new(strings.Builder)
		namespace, name, _ := strings.Cut(test.account, "/")
		d.addAccount(&corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: name}}, test.bound)
		if err := d.Write(file); err != nil || !strings.Contains(file.String(), test.want) || strings.Contains(file.String(), "\n- ") != strings.HasPrefix(test.want, "\n- ") {
			t.Errorf("%s, %+v: got %v and\n%s", test.account, test.bound, err, file)
		}
	}
}

func TestAChangeIsTiedToAnAccountOnlyIfNoOtherFits(t *testing.T) {
	d := &Draft{}
	d.addBound([]*rbac.Writer{
		{Name: "a/a-manager", Namespaces: sets.New("a", "both")}, {Name: "b/b-manager", Namespaces: sets.New("both")}, {Name: "c/labeller", Namespaces: sets.New("both")},
	})
	for where, want := range map[[2]string]bool{
		{"a", "manager"}: true, {"a", "kubectl-label"}: false, {"both", "manager"}: false, {"both", "labeller"}: true, {"other", "manager"}: false,
	} {
		if got := d.tie(scan.Finding{Namespace: where[0], Manager: where[1], Guard: "labels", Key: "key-" + where[0]}); got != want {
			t.Errorf("%q: got %t", where, got)
		}
	}
	if got := d.Accounts[0].Keys.String() + d.Accounts[1].Keys.String() + d.Accounts[2].Keys.String(); got != `["key-a"][]["key-both"]` {
		t.Errorf("the keys are %s", got)
	}
}
