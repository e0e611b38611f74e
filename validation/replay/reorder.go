package replay

import "slices"

// The queue is deep enough for seconds of a busy cluster's writes.
const (
	queueWrites = 1000
	queueBytes  = 8 << 20
)

// A reorderQueue puts each pod's writes in the order in which they were stored. Events are
// logged as responses complete, so two racing writers can appear the wrong way round.
type reorderQueue struct {
	arrivals []podKey
	pending  map[podKey][]*write
	bytes    int
	release  func(*write)
}

func newReorderQueue(release func(*write)) *reorderQueue {
	return &reorderQueue{pending: map[podKey][]*write{}, release: release}
}

func (q *reorderQueue) push(w *write) {
	writes := q.pending[w.key]
	at := len(writes)
	if own := revision(w.pod); own > 0 {
		if later := slices.IndexFunc(writes, func(other *write) bool { return revision(other.pod) > own }); later >= 0 {
			at = later
		}
	}
	q.pending[w.key] = slices.Insert(writes, at, w)
	q.arrivals = append(q.arrivals, w.key)
	for q.bytes += w.size; len(q.arrivals) > queueWrites || q.bytes > queueBytes; {
		q.pop()
	}
}

func (q *reorderQueue) pop() {
	key := q.arrivals[0]
	q.arrivals = q.arrivals[1:]
	w := q.pending[key][0]
	if q.pending[key] = slices.Delete(q.pending[key], 0, 1); len(q.pending[key]) == 0 {
		delete(q.pending, key)
	}
	q.bytes -= w.size
	q.release(w)
}

func (q *reorderQueue) flush() {
	for len(q.arrivals) > 0 {
		q.pop()
	}
}
