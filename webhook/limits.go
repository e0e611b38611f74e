package webhook

import "time"

// These limits keep the server within 128 MiB. That is the binary's own 26, the two budgets, the
// 32 that the one heavy review may decode to (review.MaxSize), and 2 for the log's queue.
const (
	// admissionBudget is 512 connections. An API server keeps up to 25 idle ones for each entry.
	admissionBudget = 64 << 20
	// probeBudget is 32, for one kubelet and a few scrapers.
	probeBudget = 4 << 20
	// connectionCost is what one can hold within the limits below: 60 KiB of TLS buffers, 24 of
	// stacks and HTTP buffers, a head of 12, and a small body or answer.
	connectionCost = 128 << 10

	// admissionPatience is ten round trips to a distant control plane, and a step needs three.
	admissionPatience = time.Second
	// probePatience lets a probe through a crowd of 100 within the kubelet's second.
	probePatience = 250 * time.Millisecond
)

const (
	// maxHello: the API server's ClientHello is 1.5 KiB, most of it a post-quantum key. A hostile
	// one parses to ten times its size.
	maxHello = 8 << 10
	// maxUnyielding is how much TLS may read with nothing to show for it. It fits the longest
	// record, of 18 KiB, or a client's chain of ten RSA-4096 certificates.
	maxUnyielding = 20 << 10
	// maxHeaderBytes, to which net/http adds 4 KiB, fits a bearer token of 7 KiB. The API server's
	// other headers come to 300 bytes.
	maxHeaderBytes = 8 << 10
	// maxHeaderFields: the API server sends about ten, and a mesh's proxy twenty more. An empty one
	// parses to 100 bytes.
	maxHeaderFields = 100
	// maxTracestate is what W3C Trace Context asks to be passed on. The exporter queues 2,048 spans.
	maxTracestate = 512
	// maxUID: the API server's is 36 bytes, and the answer has to repeat it.
	maxUID = 1 << 10
	// sendBuffer fits a small answer. The kernel would otherwise queue megabytes of unread ones.
	sendBuffer = smallBody

	// maxBody: etcd stores a pod of 1.5 MiB, JSON can spend six bytes on one, and a review holds two.
	maxBody = 20 << 20
	// smallBody fits an ordinary review, of 20 KB. It is part of connectionCost, so is never refused.
	smallBody = 32 << 10

	// smallTurns: judging takes only CPU, so more at once would hold more memory and finish no sooner.
	smallTurns = 8
	// largeTurnTimeout bounds how long large reviews can hold their room without giving way. The
	// heaviest takes a third of a second.
	largeTurnTimeout = 3 * time.Second
)
