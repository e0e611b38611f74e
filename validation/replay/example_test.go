package replay_test

import (
	"fmt"
	"strings"

	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/validation/replay"
)

func ExampleRun() {
	const event = `{"level": "RequestResponse", "stage": "ResponseComplete", "verb": %q, "user": {"username": "dev"}, "objectRef": {"resource": "pods"}, ` +
		`"responseStatus": {"code": 200}, "responseObject": {"kind": "Pod", "metadata": {"name": "web", "labels": {"app": %q}}, "spec": {"nodeName": "node-1"}}}` + "\n"
	log := fmt.Sprintf(event, "create", "web") + fmt.Sprintf(event, "patch", "db")
	builtin, _ := policy.Load()
	protect, _ := builtin.Profile("protect")

	report, err := replay.Run(replay.Options{Profile: protect, Logs: []replay.Log{{Name: "audit.log", Reader: strings.NewReader(log)}}})
	fmt.Println(report.Denied, report.Groups[0].User, report.Groups[0].Key, err)
	// Output: 1 dev app <nil>
}
