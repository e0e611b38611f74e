package verdict

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	auditv1 "k8s.io/apiserver/pkg/apis/audit/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation"
)

func TestTheLifeOfAnException(t *testing.T) {
	const main = validation.Main
	auditLog := filepath.Join(t.TempDir(), "audit.log")
	s := newStage(t, auditLog)
	s.namespace(t, "shop", "protect")
	in := s.install(t, `breakGlassGroups: [sre]
exemptions:
- {reason: payments hotfix, subjects: {users: [payments]}, pods: ["checkout-*"], guards: [image]}
- {reason: granted by an admin, subjects: {granted: true}, guards: [image]}
- {reason: running, subjects: {users: [in-time]}, until: 2999-01-01}
- {reason: over, subjects: {users: [too-late]}, until: 2001-01-01}
profiles:
`+probeProfile)
	named := func(prefix string) stored {
		return in.store(t, "shop", edited(webPod(), func(pod *corev1.Pod) { pod.Name = prefix }))
	}
	checkout, cart, swapped := named("checkout-"), named("cart-"), edited(webPod(), swapImage)

	checkout.expect(t, true, "one of its pods", main, swapped, caller{name: "payments"})
	cart.expect(t, false, "another pod", main, swapped, caller{name: "payments"})
	cart.expect(t, true, "the new break-glass group", main, swapped, caller{name: "responder", groups: []string{"sre"}})
	cart.expect(t, false, "the old break-glass group", main, swapped, breakGlass())
	cart.expect(t, false, "an until that has passed", main, swapped, caller{name: "too-late"})
	for setUp, want := range map[string]bool{up: true, down: false} {
		if err := cart.send(setUp, main, swapped, caller{name: "in-time"}).err; (err == nil) != want {
			t.Errorf("an until in the future, with the server %s: got %v", setUp, err)
		}
	}

	onCall := caller{name: "on-call"}
	settle := func(allowed bool) {
		harness.Eventually(t, "RBAC to take effect", func() error {
			if err := cart.send(native, main, swapped, onCall).err; (err == nil) != allowed {
				return errors.New("not yet")
			}
			return nil
		})
	}
	cart.expect(t, false, "before the grant", main, swapped, onCall)
	binding := s.allow(t, "shop", rbacv1.Subject{Kind: "User", Name: onCall.name}, grant(cart.copies[up].Name, cart.copies[down].Name, cart.copies[native].Name))
	settle(true)
	cart.expect(t, true, "the grant", main, swapped, onCall)
	cart.expect(t, false, "another person", main, swapped, caller{name: "developer"})
	checkout.expect(t, false, "another pod than the granted one", main, swapped, onCall)
	cart.expect(t, false, "another guard", main, edited(swapped, forgeIdentity), onCall)
	harness.Must(t, s.Admin.Delete(t.Context(), binding))
	settle(false)
	cart.expect(t, false, "after the grant", main, swapped, onCall)

	for user, reason := range map[string]string{"payments": "payments hotfix", "on-call": "granted by an admin"} {
		for _, setUp := range []string{up, native} {
			harness.Eventually(t, "the record of "+reason+", "+setUp, func() error {
				if record := recordOf(t, auditLog, user, setUp); !strings.Contains(record, reason) || !strings.Contains(record, "image") {
					return fmt.Errorf("it is %q", record)
				}
				return nil
			})
		}
	}
	if record := recordOf(t, auditLog, "system:kube-scheduler", native); record != "" {
		t.Errorf("the control plane's writes are recorded: %s", record)
	}
}

// recordOf returns stillpod's annotations on a user's accepted updates, in one set-up.
func recordOf(t *testing.T, auditLog, user, setUp string) (record string) {
	log, err := os.ReadFile(auditLog)
	harness.Must(t, err)
	for line := range bytes.Lines(log) {
		var event auditv1.Event
		if json.Unmarshal(line, &event) != nil || event.ImpersonatedUser == nil || event.ImpersonatedUser.Username != user ||
			event.ResponseStatus == nil || event.ResponseStatus.Code != 200 || !strings.Contains(event.ObjectRef.Name, setUp+"-") {
			continue
		}
		for key, value := range event.Annotations {
			if strings.Contains(key, "stillpod") {
				record += key + "=" + value + "\n"
			}
		}
	}
	return record
}
