package main

import (
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

const floodHeading = "load                                             all done     peak  ordinary reviews meanwhile       answers\n"

func flood(server *harness.Server, client *http.Client, reviews [][]byte, times int) error {
	return withBystander(server, func(count func(string)) { send(server.URL+"/validate", client, reviews, times, count) })
}

// send has a sender for each review, who sends it so many times.
func send(url string, client *http.Client, reviews [][]byte, times int, count func(answer string)) {
	var senders sync.WaitGroup
	for _, review := range reviews {
		senders.Go(func() {
			for range times {
				answer, err := harness.Post(client, url, review)
				if status, ok := errors.AsType[*harness.StatusError](err); ok {
					count(fmt.Sprint(status.Code))
				} else if err != nil {
					count("cut off")
				} else if answer.AuditAnnotations["undecoded"] != "" {
					count("undecoded")
				} else {
					count("verdict")
				}
			}
		})
	}
	senders.Wait()
}

// withBystander runs a load and prints its row. Meanwhile a bystander sends ordinary reviews, each
// of which has to get its verdict. Every tenth needs a new connection.
func withBystander(server *harness.Server, load func(count func(answer string))) error {
	ordinary, err := captured("image-change")
	if err != nil {
		return err
	}
	var counting sync.Mutex
	answers := map[string]int{}
	start, done := time.Now(), make(chan struct{}, 1)
	go func() {
		load(func(answer string) {
			counting.Lock()
			defer counting.Unlock()
			answers[answer]++
		})
		done <- struct{}{}
	}()

	var failures error
	var waits []time.Duration
	for bystander := server.Client(false); len(waits) == 0 || len(done) == 0; time.Sleep(5 * time.Millisecond) {
		if len(waits)%10 == 9 {
			bystander.CloseIdleConnections()
		}
		sent := time.Now()
		if _, err := harness.Post(bystander, server.URL+"/validate", ordinary); err != nil {
			failures = fmt.Errorf("an ordinary review: %w", err)
		}
		waits = append(waits, time.Since(sent))
	}
	elapsed := time.Since(start)
	peak, err := peakMiB(server.PID())
	if peak > 128 {
		failures = errors.Join(failures, errors.New("the server took over 128 MiB"))
	}
	fmt.Printf("%6.2f s %4.0f MiB  median %5.1f ms, slowest %4.0f ms  %v\n", elapsed.Seconds(), peak,
		quantile(waits, 0.5).Seconds()*1000, quantile(waits, 1).Seconds()*1000, answers)
	return errors.Join(failures, err)
}
