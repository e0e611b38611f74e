package bound

import (
	"bufio"
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"golang.org/x/sync/errgroup"
)

func TestLargeReviewsThatFitAreAllAnswered(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	for _, http2 := range []bool{false, true} {
		client := &http.Client{Transport: &http.Transport{TLSClientConfig: trust.Clone(), ForceAttemptHTTP2: http2}}
		for range 3 { // More than the budget in all, so room has to be given back.
			var senders errgroup.Group
			for range 12 {
				senders.Go(func() error { return send(client, address, 1<<20) })
			}
			must(t, senders.Wait())
		}
		client.CloseIdleConnections()
	}
}

func TestStalledUploadsTimeOutAndStarveNobody(t *testing.T) {
	t.Parallel()
	address, trust := listen(t)
	// Six large ones have room, the seventh finds none, and the last is small.
	var stalled errgroup.Group
	answers := make(chan int, 8)
	for _, upload := range append(slices.Repeat([]struct{ announced, sent int }{{MaxBody - 1<<18, 2 * SmallBody}}, 7), struct{ announced, sent int }{1000, 10}) {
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
	must(t, send(client, address, SmallBody/2))
	if len(answers) > 0 {
		t.Error("an ordinary review waited for a stalled one")
	}
	must(t, stalled.Wait())
	got := map[int]int{}
	for len(answers) > 0 {
		got[<-answers]++
	}
	if !maps.Equal(got, map[int]int{408: 7, 503: 1}) {
		t.Errorf("the stalled uploads got %v", got)
	}
}

func TestOnlyWhatIsLargeIsRefusedForLackOfRoom(t *testing.T) {
	for size, want := range map[int]error{SmallBody - 1: nil, SmallBody: ErrBusy, 2 * SmallBody: ErrBusy} {
		full := context.WithValue(t.Context(), connKey{}, &conn{share: newBudget(connectionCost, time.Hour).join(func() {})})
		body, err := ReadBody(httptest.NewRequestWithContext(full, http.MethodPost, "/", bytes.NewReader(make([]byte, size))), new([SmallBody]byte))
		if !errors.Is(err, want) || len(body) != min(size, SmallBody) {
			t.Errorf("%d bytes: got %d and %v", size, len(body), err)
		}
	}
}

func TestOneHeavyTurnAtATimeAndLightOnesBesideIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		turns := NewTurns()
		end, err := turns.Take(t.Context(), lightSize+1)
		must(t, err)
		_, lightErr := turns.Take(t.Context(), lightSize)
		if _, err := turns.Take(t.Context(), lightSize+1); !errors.Is(err, ErrBusy) || lightErr != nil {
			t.Errorf("a second heavy review got %v, and a light one %v", err, lightErr)
		}
		end()
		_, err = turns.Take(t.Context(), lightSize+1)
		must(t, err)
	})
}
