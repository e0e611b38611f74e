// Command oldclient annotates a pod through its status, as a network plugin does. It is built on
// the API of Kubernetes 1.29, so it sends the status back without the fields that came later.
//
//	oldclient KUBECONFIG NAMESPACE POD
package main

import (
	"context"
	"fmt"
	"os"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	corev1 "k8s.io/client-go/kubernetes/typed/core/v1"
	"k8s.io/client-go/tools/clientcmd"
)

func main() {
	if err := annotate(os.Args[1], os.Args[2], os.Args[3]); err != nil {
		fmt.Fprintln(os.Stderr, "oldclient:", err)
		os.Exit(1)
	}
}

func annotate(kubeconfig, namespace, name string) error {
	config, err := clientcmd.BuildConfigFromFlags("", kubeconfig)
	if err != nil {
		return err
	}
	pods := corev1.NewForConfigOrDie(config).Pods(namespace)
	pod, err := pods.Get(context.Background(), name, metav1.GetOptions{})
	if err != nil {
		return err
	}
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "example.com/networks", "[]")
	_, err = pods.UpdateStatus(context.Background(), pod, metav1.UpdateOptions{})
	return err
}
