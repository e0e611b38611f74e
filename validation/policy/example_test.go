package policy_test

import (
	"fmt"

	authenticationv1 "k8s.io/api/authentication/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/validation"
	"github.com/stillpod/stillpod/validation/policy"
)

func ExampleProfile_Decide() {
	builtin, _ := policy.Load()
	protect, _ := builtin.Profile("protect")
	old := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node-1"}}
	new := old.DeepCopy()
	new.Labels = map[string]string{"role": "primary"}

	decision := protect.Decide(validation.NewUpdate(validation.Main, old, new), authenticationv1.UserInfo{Username: "dev"})
	fmt.Println(decision.Outcome(), decision.Findings[0].Guard, decision.Findings[0].Field)
	// Output: deny labels metadata.labels[role]
}
