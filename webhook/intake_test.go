package webhook

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"go.uber.org/zap"
	"golang.org/x/sync/errgroup"
	admissionv1 "k8s.io/api/admission/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
)

func listening(t *testing.T) Config {
	config := newFixture(t).config
	var err error
	config.Admission, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	config.Metrics, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return config
}

// listen runs a real server until the test ends.
func listen(t *testing.T) (address string, trust *tls.Config) {
	config := listening(t)
	ctx, stop := context.WithCancel(context.Background())
	var server errgroup.Group
	server.Go(func() error { return Serve(ctx, config) })
	t.Cleanup(func() {
		stop()
		must(t, server.Wait())
	})
	trust = &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(config.Certificate().Leaf)
	return config.Admission.Addr().String(), trust
}

func send(client *http.Client, address string, body []byte) error {
	response, err := client.Post("https://"+address+"/validate", contentTypeJSON, bytes.NewReader(body))
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return errors.Join(err, response.Body.Close())
}

func TestMoreLargeReviewsThanFitAtOnceAreAllAnswered(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	large := append(captured(t, "image-change"), bytes.Repeat([]byte(" "), largeBodyBudget/8)...)
	for _, http2 := range []bool{false, true} {
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone(), ForceAttemptHTTP2: http2}}
		must(t, send(client, address, captured(t, "image-change"))) // so that HTTP/2 has one connection
		var senders errgroup.Group
		for range 16 {
			senders.Go(func() error { return send(client, address, large) })
		}
		must(t, senders.Wait())
		client.CloseIdleConnections()
	}
}

func TestStalledUploadsTimeOutAndStarveNobody(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	// The first holds the large budget, the second waits for it, and the third is small.
	var stalled errgroup.Group
	answers := make(chan int, 3)
	for _, upload := range []struct{ announced, sent int }{{maxBody, 2 * mediumBody}, {maxBody, 2 * mediumBody}, {1000, 10}} {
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
	for range cap(answers) {
		if code := <-answers; code != http.StatusRequestTimeout {
			t.Errorf("a stalled upload got %d", code)
		}
	}
}

func TestTooManyLargeReviewsGetA503(t *testing.T) {
	f := newFixture(t)
	large := append(captured(t, "image-change"), bytes.Repeat([]byte(" "), mediumBody)...)
	must(t, f.intake.largeBodies.Acquire(t.Context(), maxLargeBodies))
	if got := record(f.admissionRoutes(), post("/validate", large)); got.Code != http.StatusServiceUnavailable || got.Header().Get("Retry-After") != "" {
		t.Errorf("with every place in the queue taken: got %d %s", got.Code, got.Body)
	}
	f.verdict(t, post("/validate", captured(t, "image-change")))
	f.intake.largeBodies.Release(maxLargeBodies)

	must(t, f.intake.largeBytes.Acquire(t.Context(), largeBodyBudget))
	givenUp, giveUp := context.WithCancel(t.Context())
	giveUp()
	if got := record(f.admissionRoutes(), post("/validate", large).WithContext(givenUp)); got.Code != http.StatusServiceUnavailable {
		t.Errorf("with no room in time: got %d %s", got.Code, got.Body)
	}
	f.intake.largeBytes.Release(largeBodyBudget)
	if f.verdict(t, post("/validate", large)); !f.intake.largeBodies.TryAcquire(maxLargeBodies) || !f.intake.largeBytes.TryAcquire(largeBodyBudget) {
		t.Error("room was not given back")
	}
}

func TestAHeavyReviewIsJudgedOnceInItsOwnTurn(t *testing.T) {
	for route, change := range map[string]func(*corev1.Pod){
		"/validate/strict": func(pod *corev1.Pod) { pod.Spec.Containers = make([]corev1.Container, 2000) },
		"/explain": func(pod *corev1.Pod) {
			pod.Spec.Hostname, pod.ManagedFields = "other", make([]metav1.ManagedFieldsEntry, 10_000)
		},
	} {
		f, body := newFixture(t), edited(t, func(_ *admissionv1.AdmissionRequest, pod *corev1.Pod) { change(pod) })
		must(t, f.intake.heavyTurn.Acquire(t.Context(), 1))
		givenUp, giveUp := context.WithCancel(t.Context())
		giveUp()
		if got := record(f.admissionRoutes(), post(route, body).WithContext(givenUp)); got.Code != http.StatusServiceUnavailable {
			t.Errorf("%s did not wait: %d", route, got.Code)
		}
		f.intake.heavyTurn.Release(1)
		if f.verdict(t, post(route, body)); f.logs.FilterLevelExact(zap.InfoLevel).Len() != 1 {
			t.Errorf("%s logs %v", route, f.logs.All())
		}
	}
}

func TestACrowdOfSilentConnectionsKeepsNobodyOut(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	var crowd []net.Conn
	for range maxConnections {
		conn, err := tls.Dial("tcp", address, trust)
		must(t, err)
		defer conn.Close() //nolint:errcheck // The server may have hung up.
		// An idle connection would be kept for minutes.
		_, err = fmt.Fprint(conn, "GET / HTTP/1.1\r\nHost: test\r\n\r\n")
		must(t, err)
		crowd = append(crowd, conn)
	}
	client := &http.Client{Timeout: time.Minute, Transport: &http.Transport{TLSClientConfig: trust, DisableKeepAlives: true}}
	must(t, send(client, address, captured(t, "image-change")))
	closed := make(chan struct{}, len(crowd))
	for _, conn := range crowd {
		go func() {
			_, _ = io.Copy(io.Discard, conn)
			closed <- struct{}{}
		}()
	}
	select {
	case <-closed:
	case <-time.After(time.Minute):
		t.Error("the server took on a connection past its limit")
	}
}

func TestOnlyAFewConnectionsGetHTTP2(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	trust.NextProtos = []string{"h2", "http/1.1"}
	for i := range maxHTTP2 + 1 {
		conn, err := tls.Dial("tcp", address, trust)
		must(t, err)
		defer conn.Close() //nolint:errcheck // Nothing was written.
		if got := conn.ConnectionState().NegotiatedProtocol; (got == "h2") != (i < maxHTTP2) {
			t.Errorf("connection %d speaks %s", i, got)
		}
	}
}

func TestAnIncompleteConfigIsAnError(t *testing.T) {
	for want, strip := range map[string]func(*Config){
		"Admission":   func(c *Config) { must(t, c.Admission.Close()); c.Admission = nil },
		"Policy":      func(c *Config) { c.Policy = nil },
		"Logger":      func(c *Config) { c.Logger = nil },
		"Certificate": func(c *Config) { c.Certificate = nil },
		"Leaf":        func(c *Config) { c.Certificate().Leaf = nil },
	} {
		config := listening(t)
		strip(&config)
		if err := Serve(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || config.Metrics.Close() == nil {
			t.Errorf("without %s: got %v, or a listener left open", want, err)
		}
	}
}

func TestAConnectionThatWaitsForTheServerDoesNotGiveWay(t *testing.T) {
	open := newConnections(1)
	waiting, _ := net.Pipe()
	ctx := open.admit(t.Context(), waiting)
	for _, queued := range []bool{true, false} {
		done := open.spare(ctx)
		if !queued {
			done()
		}
		open.open[waiting].spareUntil = time.Time{}
		if open.tryAdmit(nil, &connection{}) || (ctx.Err() == nil) != queued {
			t.Errorf("queued: %t, and its context ends with %v", queued, ctx.Err())
		}
		if queued {
			done()
		}
	}
}
