package validation

// The minor releases of Kubernetes whose rules this build knows.
const (
	OldestRelease = "1.34"
	NewestRelease = "1.37"
)
