// Package guards holds the guards. Each has its Go in NAME.go, the same test in CEL in NAME.cel,
// and the examples that hold the two together in NAME.yaml. Programs use them through the package policy.
package guards

import (
	"github.com/stillpod/stillpod/validation/internal/guard"
)

// All returns every guard, in the order in which their findings are reported.
func All() []guard.Guard {
	return []guard.Guard{
		image(),
		owners(),
		identityLabels(),
		sourceAnnotations(),
		nodeStatus(),
		frozen(),
		tolerations(),
		labels(),
		deadline(),
		debug(),
		resize(),
		readiness(),
		finalizers(),
		dynamic(),
	}
}
