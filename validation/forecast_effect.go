package validation

import (
	"strings"
	"time"

	"github.com/stillpod/stillpod/validation/internal/text"
)

// Effect is a forecast of what the kubelet does once an update is stored.
type Effect struct {
	// Source is where the kubelet gets the pod: api, or file or http for a static pod.
	Source string `json:"source"`
	// Operation is UPDATE, RECONCILE, DELETE or none.
	Operation string `json:"operation"`
	// Sync is update, sync or none.
	Sync string `json:"sync"`

	// Restarts, Resizes and Starts name the containers that are killed and started again,
	// resized in place, and started for the first time.
	Restarts []string `json:"restarts,omitempty"`
	Resizes  []string `json:"resizes,omitempty"`
	Starts   []string `json:"starts,omitempty"`
	// RestartsAfterStartup and ResizesAfterStartup name the sidecars that the kubelet leaves alone
	// until their startup probe has passed.
	RestartsAfterStartup []string `json:"restartsAfterStartup,omitempty"`
	ResizesAfterStartup  []string `json:"resizesAfterStartup,omitempty"`
	// NextStart names the containers that take up the change when they next start. For one that has
	// finished, that is when the pod starts over.
	NextStart []string `json:"nextStart,omitempty"`
	// MayRestartPod is set when a container that restarts has a RestartAllContainers rule, which
	// the exit code of its kill can match if the new instance does not start.
	MayRestartPod bool `json:"mayRestartPod,omitzero"`
	// ResizesPod is set when pod-level resources or a memory-backed volume change.
	ResizesPod bool `json:"resizesPod,omitzero"`

	// Deadline is when a new activeDeadlineSeconds runs out, and EndsPod is set if it already has.
	Deadline time.Time `json:"deadline,omitzero"`
	EndsPod  bool      `json:"endsPod,omitzero"`

	inert    string // why the containers are out of this update's reach
	finished int    // how many of NextStart have finished
}

// String gives the forecast as a phrase, such as "restarts container app".
func (e Effect) String() string {
	var parts []string
	containers := func(before string, names []string, after string) {
		switch {
		case len(names) == 1:
			parts = append(parts, before+" container "+text.List(names)+after)
		case len(names) > 1:
			parts = append(parts, before+" containers "+text.List(names)+after)
		}
	}
	containers("restarts", e.Restarts, "")
	containers("resizes", e.Resizes, " in place")
	containers("starts", e.Starts, "")
	containers("restarts", e.RestartsAfterStartup, " once the startup probe has passed")
	containers("resizes", e.ResizesAfterStartup, " in place once the startup probe has passed")
	if e.finished == len(e.NextStart) {
		containers("applies to", e.NextStart, " at the next start, if the pod starts over")
	} else {
		containers("applies to", e.NextStart, " at the next start")
	}
	if e.MayRestartPod {
		parts = append(parts, "may restart the whole pod if that start fails (RestartAllContainers)")
	}
	if e.ResizesPod {
		parts = append(parts, "resizes the pod in place")
	}
	if e.EndsPod {
		parts = append(parts, "ends the pod now, since the deadline has passed")
	} else if !e.Deadline.IsZero() {
		parts = append(parts, "ends the pod at "+e.Deadline.Format(time.RFC3339))
	}
	switch {
	case len(parts) > 0:
		return strings.Join(parts, ", ")
	case e.inert != "":
		return "restarts nothing, since " + e.inert
	default:
		return "restarts nothing"
	}
}
