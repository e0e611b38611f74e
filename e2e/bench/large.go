package main

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"
	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation"
)

const floodHeading = "load                                             all done     peak  ordinary reviews meanwhile       answers\n"

// large gives each load a new process, so that the peak is that load's own.
func (b *bench) large() error {
	old := smallPod()
	old.Spec.Containers[0].Env = envEntries(54_000)
	newImage, newEnv := old.DeepCopy(), old.DeepCopy()
	newImage.Spec.Containers[0].Image += "0"
	newEnv.Spec.Containers[0].Env[53_999].Value = "changed"
	imageChange, imageErr := harness.Review(validation.Main, old, newImage)
	envChange, envErr := harness.Review(validation.Main, old, newEnv)
	small, smallErr := harness.Review(validation.Main, smallPod(), smallPod())
	if err := errors.Join(imageErr, envErr, smallErr); err != nil {
		return err
	}
	million := bytes.Replace(small, []byte(`"containers":[`), []byte(`"containers":[`+strings.Repeat("{},", 1_000_000)), 1)

	fmt.Print(floodHeading)
	for _, load := range []struct {
		what   string
		review []byte
		count  int
		http2  bool
	}{
		{"image change, HTTP/1.1", imageChange, 64, false},
		{"image change, HTTP/2", imageChange, 64, true},
		{"change in 54,000 env entries", envChange, 64, false},
		{"a million empty containers", million, 1, false},
	} {
		fmt.Printf("%-48s ", fmt.Sprintf("%d x %.1f MiB: %s", load.count, float64(len(load.review))/(1<<20), load.what))
		if err := b.with("stillpod", func(server *harness.Server) error {
			return flood(server, server.Client(load.http2), slices.Repeat([][]byte{load.review}, load.count), 1)
		}); err != nil {
			return err
		}
	}
	return nil
}

// flood has a sender for each review, who sends it so many times. Meanwhile a bystander sends
// ordinary reviews, each of which has to get its verdict.
func flood(server *harness.Server, client *http.Client, reviews [][]byte, times int) error {
	url := server.URL + "/validate"
	bystander := server.Client(false)
	ordinary, err := captured("image-change")
	if err == nil {
		_, err = harness.Post(client, url, ordinary)
	}
	if err != nil {
		return err
	}

	start, done := time.Now(), make(chan error, 1)
	var senders errgroup.Group
	var counting sync.Mutex
	answers := map[string]int{}
	for _, review := range reviews {
		senders.Go(func() error {
			for range times {
				_, err := harness.Post(client, url, review)
				answer := "verdict"
				if status, ok := errors.AsType[*harness.StatusError](err); ok {
					answer = fmt.Sprint(status.Code)
				} else if err != nil {
					answer = "cut off"
				}
				counting.Lock()
				answers[answer]++
				counting.Unlock()
			}
			return nil
		})
	}
	go func() { done <- senders.Wait() }()
	var waits []time.Duration
	for ; len(waits) == 0 || len(done) == 0; time.Sleep(5 * time.Millisecond) {
		sent := time.Now()
		if _, err := harness.Post(bystander, url, ordinary); err != nil {
			return fmt.Errorf("an ordinary review: %w", err)
		}
		waits = append(waits, time.Since(sent))
	}
	elapsed := time.Since(start)
	peak, err := peakMiB(server.PID())
	fmt.Printf("%6.2f s %4.0f MiB  median %5.1f ms, slowest %4.0f ms  %v\n", elapsed.Seconds(), peak,
		quantile(waits, 0.5).Seconds()*1000, quantile(waits, 1).Seconds()*1000, answers)
	if peak > 128 {
		return errors.New("the server took over 128 MiB")
	}
	return err
}

func smallPod() *corev1.Pod {
	pod := &corev1.Pod{Spec: corev1.PodSpec{NodeName: "node-1", Containers: []corev1.Container{{Name: "app", Image: "example.com/web:1"}}}}
	pod.Namespace, pod.Name = "shop", "web"
	return pod
}

func envEntries(count int) []corev1.EnvVar {
	entries := make([]corev1.EnvVar, count)
	for i := range entries {
		entries[i] = corev1.EnvVar{Name: fmt.Sprintf("SETTING_%06d", i), Value: fmt.Sprintf("value-of-setting-%06d", i)}
	}
	return entries
}
