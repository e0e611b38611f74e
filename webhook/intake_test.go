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

	"golang.org/x/sync/errgroup"
)

// listen runs a real server until the test ends.
func listen(t *testing.T) (address string, trust *tls.Config) {
	config := newFixture(t).config
	var err error
	config.Admission, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	config.Metrics, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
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
	for _, upload := range []struct{ announced, sent int }{{maxBody, 2 * ordinaryBody}, {maxBody, 2 * ordinaryBody}, {1000, 10}} {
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
