package manifests_test

import (
	"bytes"
	"fmt"

	"github.com/stillpod/stillpod/manifests"
	"github.com/stillpod/stillpod/validation/policy"
)

func ExampleAdmission() {
	loaded, _ := policy.Parse([]byte("{apiVersion: stillpod.dev/v1, kind: Policy, profiles: {payments: {extends: strict}}}"))
	stream, err := manifests.Admission(loaded, manifests.Options{Native: true})
	fmt.Println(bytes.Contains(stream, []byte("name: stillpod-enforce-payments")), err)
	// Output: true <nil>
}
