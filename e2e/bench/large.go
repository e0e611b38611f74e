package main

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/stillpod/stillpod/e2e/internal/harness"
	"github.com/stillpod/stillpod/validation"
)

// large gives each load a new process, so that the peak is that load's own.
func (b *bench) large() error {
	old := smallPod()
	old.Spec.Containers[0].Env = envEntries(54_000)
	newImage := old.DeepCopy()
	newImage.Spec.Containers[0].Image += "0"
	imageChange, imageErr := harness.Review(validation.Main, old, newImage)
	heavy, envErr := envChange()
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
		{"image change, asking for HTTP/2", imageChange, 64, true},
		{"change in 54,000 env entries", heavy, 64, false},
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

func envChange() ([]byte, error) {
	old := smallPod()
	old.Spec.Containers[0].Env = envEntries(54_000)
	new := old.DeepCopy()
	new.Spec.Containers[0].Env[53_999].Value = "changed"
	return harness.Review(validation.Main, old, new)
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
