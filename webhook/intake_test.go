package webhook

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func TestLargeReviewsThatFitAreAllAnswered(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	large := append(captured(t, "image-change"), bytes.Repeat([]byte(" "), 1<<20)...)
	for _, http2 := range []bool{false, true} {
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone(), ForceAttemptHTTP2: http2}}
		for range 3 { // More than the budget in all, so room has to be given back.
			var senders errgroup.Group
			for range 12 {
				senders.Go(func() error { return send(client, address, large) })
			}
			must(t, senders.Wait())
		}
		client.CloseIdleConnections()
	}
}

func TestStalledUploadsTimeOutAndStarveNobody(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	// The first has room, the second finds none, and the third is small.
	var stalled errgroup.Group
	answers := make(chan int, 3)
	for _, upload := range []struct{ announced, sent int }{{maxBody, 2 * smallBody}, {maxBody, 2 * smallBody}, {1000, 10}} {
		conn, err := tls.Dial("tcp", address, trust)
		must(t, err)
		_, err = fmt.Fprintf(conn, "POST /validate HTTP/1.1\r\nHost: test\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n%s",
			upload.announced, strings.Repeat(" ", upload.sent))
		must(t, err)
		stalled.Go(func() error {
			response, err := http.ReadResponse(bufio.NewReader(conn), nil)
			if err != nil {
				return err
			}
			answers <- response.StatusCode
			_ = errors.Join(response.Body.Close(), conn.Close()) // The server has hung up.
			return nil
		})
	}

	client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust}}
	defer client.CloseIdleConnections()
	must(t, send(client, address, captured(t, "image-change")))
	if len(answers) > 0 {
		t.Error("an ordinary review waited for a stalled one")
	}
	must(t, stalled.Wait())
	if got := slices.Sorted(slices.Values([]int{<-answers, <-answers, <-answers})); !slices.Equal(got, []int{408, 408, 503}) {
		t.Errorf("the stalled uploads got %d", got)
	}
}

func TestOnlyWhatIsLargeIsRefusedForLackOfRoom(t *testing.T) {
	f, ordinary := newFixture(t), captured(t, "image-change")
	withNoRoom := func(body []byte) *http.Request {
		request := post("/validate", body)
		connOf(request).share.budget.size = connectionCost
		return request
	}
	f.verdict(t, withNoRoom(ordinary))
	large := append(ordinary, bytes.Repeat([]byte(" "), smallBody)...)
	// The API server would retry after a Retry-After, and hold its caller meanwhile.
	if got := record(f.admissionRoutes(), withNoRoom(large)); got.Code != http.StatusServiceUnavailable || got.Header().Get("Retry-After") != "" {
		t.Errorf("got %d %s", got.Code, got.Body)
	}
}

func TestOneReviewAtATimeIsLargeOrHeavy(t *testing.T) {
	for name, change := range map[string]func(*corev1.Pod){
		"a large body":           func(pod *corev1.Pod) { pod.Annotations = map[string]string{"a": strings.Repeat("x", smallBody)} },
		"a small and heavy body": func(*corev1.Pod) {},
	} {
		f, body := newFixture(t), edited(t, func(_ *admissionv1.AdmissionRequest, pod *corev1.Pod) { change(pod) })
		body = bytes.Replace(body, []byte(`"containers":[`), []byte(`"containers":[`+strings.Repeat("{},", 3000)), 1)
		if small := len(body) < smallBody; small != strings.Contains(name, "small") {
			t.Fatalf("%s has %d bytes", name, len(body))
		}
		must(t, f.turns.large.Acquire(t.Context(), 1))
		request := post("/validate/strict", body)
		impatient, cancel := context.WithTimeout(request.Context(), largeTurnTimeout/10)
		if got := record(f.admissionRoutes(), request.WithContext(impatient)); got.Code != http.StatusServiceUnavailable {
			t.Errorf("%s was judged out of turn: %d", name, got.Code)
		}
		cancel()
		f.verdict(t, post("/validate", captured(t, "annotation-change")))
		f.turns.large.Release(1)
		if f.verdict(t, post("/validate/strict", body)); f.logs.FilterLevelExact(zap.InfoLevel).Len() != 1 || !f.turns.large.TryAcquire(1) {
			t.Errorf("%s kept its turn, or logs %v", name, f.logs.All())
		}
	}
}

func TestManagedFieldsAreReadInTurnToo(t *testing.T) {
	f, body := newFixture(t), edited(t, func(_ *admissionv1.AdmissionRequest, pod *corev1.Pod) {
		pod.Spec.Hostname, pod.ManagedFields = "other", make([]metav1.ManagedFieldsEntry, 5000)
	})
	must(t, f.turns.large.Acquire(t.Context(), 1))
	if got := fmt.Sprint(f.verdict(t, post("/explain", body)).Warnings); !strings.Contains(got, "could not be read (there is no room") {
		t.Errorf("got %s", got)
	}
}
