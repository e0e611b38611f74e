package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/wait"
	"k8s.io/client-go/kubernetes"
	"k8s.io/client-go/rest"

	"github.com/stillpod/stillpod/e2e/internal/harness"
)

const latencyPairs = 1000

// latency patches the same pod in turn in a namespace labelled off and in one labelled protect.
func (b *bench) latency() error {
	return b.with("stillpod", func(server *harness.Server) (err error) {
		cluster, err := harness.StartControlPlane("")
		if err != nil {
			return err
		}
		defer func() { err = errors.Join(err, cluster.Stop()) }()
		cluster.Config.WarningHandlerWithContext = rest.NoWarnings{}
		client, err := kubernetes.NewForConfig(cluster.Config)
		if err == nil {
			err = setUpLatency(client, server)
		}
		if err != nil {
			return err
		}

		fmt.Printf("A pod patch through kube-apiserver: %d pairs\n%-34s %21s %21s %8s\n", latencyPairs, "change", "off: median, p99", "protect: median, p99", "added")
		for _, change := range []struct{ field, what string }{{"annotations", "annotation (conditions, no call)"}, {"labels", "label (a call, and a warning)"}} {
			var off, protect, added []float64
			for i := range latencyPairs {
				patch := fmt.Sprintf(`{"metadata": {%q: {"beat": "%d"}}}`, change.field, i)
				without, offErr := timePatch(client, "off", patch)
				with, protectErr := timePatch(client, "protect", patch)
				if err := errors.Join(offErr, protectErr); err != nil {
					return err
				}
				off, protect, added = append(off, without), append(protect, with), append(added, with-without)
			}
			fmt.Printf("%-34s %7.1f ms %7.1f ms %7.1f ms %7.1f ms %5.1f ms\n", change.what,
				quantile(off, 0.5), quantile(off, 0.99), quantile(protect, 0.5), quantile(protect, 0.99), quantile(added, 0.5))
		}
		return nil
	})
}

func timePatch(client *kubernetes.Clientset, namespace, patch string) (milliseconds float64, err error) {
	start := time.Now()
	_, err = client.CoreV1().Pods(namespace).Patch(context.Background(), "web", types.StrategicMergePatchType, []byte(patch), metav1.PatchOptions{})
	return time.Since(start).Seconds() * 1000, err
}

func setUpLatency(client *kubernetes.Clientset, server *harness.Server) error {
	ctx, create := context.Background(), metav1.CreateOptions{}
	template, podErr := capturedPod()
	webhooks, err := server.ShippedWebhooks()
	if err := errors.Join(podErr, err); err != nil {
		return err
	}
	for _, name := range []string{"off", "protect"} {
		meta := metav1.ObjectMeta{Name: name, Labels: map[string]string{"stillpod.dev/profile": name}}
		_, namespaceErr := client.CoreV1().Namespaces().Create(ctx, &corev1.Namespace{ObjectMeta: meta}, create)
		_, accountErr := client.CoreV1().ServiceAccounts(name).Create(ctx, &corev1.ServiceAccount{ObjectMeta: metav1.ObjectMeta{Name: "default"}}, create)
		pod, podErr := client.CoreV1().Pods(name).Create(ctx, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Name: "web", Labels: template.Labels}, Spec: template.Spec}, create)
		pod.Status = template.Status
		_, statusErr := client.CoreV1().Pods(name).UpdateStatus(ctx, pod, metav1.UpdateOptions{})
		err = errors.Join(err, namespaceErr, accountErr, podErr, statusErr)
	}
	_, webhookErr := client.AdmissionregistrationV1().ValidatingWebhookConfigurations().Create(ctx, webhooks, create)
	if err := errors.Join(err, webhookErr); err != nil {
		return err
	}
	return wait.PollUntilContextTimeout(ctx, 100*time.Millisecond, time.Minute, true, func(context.Context) (bool, error) {
		_, err := timePatch(client, "protect", fmt.Sprintf(`{"metadata": {"labels": {"pod-template-hash": "%d"}}}`, time.Now().UnixNano()))
		return apierrors.IsForbidden(err), nil
	})
}

func capturedPod() (*corev1.Pod, error) {
	var review struct {
		Request struct{ OldObject corev1.Pod }
	}
	data, err := captured("image-change")
	return &review.Request.OldObject, errors.Join(err, json.Unmarshal(data, &review))
}
