package review

import (
	"bytes"
	"regexp"
	"strings"
	"testing"
)

// batchPod has every field that the engine reads although it has not changed.
const batchPod = `{"metadata":{"name":"batch","namespace":"shop","uid":"batch-uid","finalizers":["example.com/hold","example.com/track"],"labels":{"pod-template-hash":"abc"},
	"ownerReferences":[{"apiVersion":"apps/v1","kind":"ReplicaSet","name":"batch-abc","uid":"owner-uid","controller":true}],
	"annotations":{"note":"a","container.apparmor.security.beta.kubernetes.io/app":"unconfined"}},
"spec":{
	"nodeName":"node-1",
	"restartPolicy":"OnFailure",
	"activeDeadlineSeconds":600,
	"os":{"name":"linux"},
	"readinessGates":[{"conditionType":"example.com/registered"}],
	"resourceClaims":[{"name":"gpu"}],
	"resources":{"requests":{"cpu":"2","memory":"1Gi"},"limits":{"cpu":"4","memory":"1Gi"}},
	"volumes":[{"name":"kube-api-access-abcde","projected":{}},{"name":"cache","emptyDir":{"medium":"Memory","sizeLimit":"64Mi"}}],
	"initContainers":[{"name":"fetch","image":"fetch:1","resources":{"requests":{"cpu":"100m"}}},
		{"name":"logs","image":"logs:1","restartPolicy":"Always","resizePolicy":[{"resourceName":"cpu","restartPolicy":"RestartContainer"}],"resources":{"requests":{"cpu":"100m"}}}],
	"containers":[{"name":"app","image":"work:1","resources":{"requests":{"cpu":"500m"},"limits":{"cpu":"2"}}},
		{"name":"retry","image":"work:1","restartPolicy":"Never","restartPolicyRules":[{"action":"Restart","exitCodes":{"operator":"In","values":[1]}}]}],
	"ephemeralContainers":[{"name":"shell","image":"tools:1","volumeMounts":[{"name":"cache","mountPath":"/cache"}]}],
	"schedulingGates":[],
	"nodeSelector":{"disk":"ssd"}},
"status":{
	"phase":"Running",
	"qosClass":"Burstable",
	"startTime":"2026-01-01T00:00:00Z",
	"podIP":"10.244.0.5",
	"podIPs":[{"ip":"10.244.0.5"},{"ip":"fd00::5"}],
	"conditions":[{"type":"Ready","status":"True"},{"type":"ContainersReady","status":"True"},{"type":"example.com/registered","status":"True"}],
	"initContainerStatuses":[{"name":"fetch","state":{"terminated":{"exitCode":0}}},{"name":"logs","started":true,"state":{"running":{}}}],
	"containerStatuses":[{"name":"app","state":{"running":{}},"resources":{}},{"name":"retry","state":{"terminated":{"exitCode":1}}}],
	"ephemeralContainerStatuses":[{"name":"shell","state":{"terminated":{"exitCode":0}}}],
	"hostIP":"10.0.0.1",
	"hostIPs":[{"ip":"10.0.0.1"}]}}`

// TestEverythingThatIsReadIsDecoded changes each value in turn, at each endpoint, in pods whose
// unchanged fields decide the answer.
func TestEverythingThatIsReadIsDecoded(t *testing.T) {
	compare := comparer(t)
	leaves := regexp.MustCompile(`:("[^"]*"|\d+|true|\{"(running|terminated)":\{[^}]*\}\})`)
	for _, given := range [][2]string{
		{"", ""},
		{`"note"`, `"kubernetes.io/config.mirror"`},
		{`"uid"`, `"deletionTimestamp":"2026-01-02T00:00:00Z","uid"`},
		{`"schedulingGates":[]`, `"schedulingGates":[{"name":"quota"}]`},
		{`"linux"`, `"windows"`},
		{`"OnFailure"`, `"Never"`},
		{`"Running"`, `"Failed"`},
		{`"Burstable"`, `"Guaranteed"`},
		{`"started":true`, `"started":false`},
	} {
		old := strings.Replace(batchPod, given[0], given[1], 1)
		edits := []string{
			strings.Replace(old, `"ephemeralContainers":[`, `"ephemeralContainers":[{"name":"new","image":"a","targetContainerName":"logs","volumeMounts":[{"name":"cache"}]},`, 1),
			strings.Replace(old, `"limits":{"cpu":"2"}`, `"limits":{"cpu":"2"},"claims":[{"name":"gpu"}]`, 1),
			strings.Replace(old, `"work:1"`, `"work:1","workingDir":"/"`, 1),
		}
		for _, at := range leaves.FindAllStringSubmatchIndex(old, -1) {
			for _, value := range []string{`"200m"`, "30", "null"} {
				edits = append(edits, old[:at[2]]+value+old[at[3]:])
			}
		}
		for _, new := range edits {
			for _, subresource := range []string{"", "status", "resize", "ephemeralcontainers"} {
				compare(t, bytes.Replace(envelopeWith(old, new), []byte(`"uid"`), []byte(`"subResource":"`+subresource+`","uid"`), 1))
			}
		}
	}
}

func TestAnAnnotationBringsInTheWorkloadOnlyIfItBreaksARule(t *testing.T) {
	noGuards := &Decoder{envelope: envelopeShape(nil), options: typedOptions()}
	for value, needed := range map[string]bool{`"a"`: false, `"unconfined"`: true} {
		request, err := noGuards.Decode(envelopeWith(batchPod, strings.Replace(batchPod, value, `"runtime/default"`, 1)), admitAll)
		if err != nil {
			t.Fatal(err)
		}
		if old := request.Old; (old.Labels != nil) != needed || (old.OwnerReferences != nil) != needed || old.Spec.Containers != nil {
			t.Errorf("a change of %s decodes %v", value, old)
		}
	}
}
