package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"

	"github.com/go-logr/logr"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/client-go/kubernetes/scheme"
	"sigs.k8s.io/controller-runtime/pkg/log"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"
)

// floor reads the body and answers a constant. No webhook on net/http can cost less.
func floor(w http.ResponseWriter, r *http.Request) {
	_, _ = io.Copy(io.Discard, r.Body)
	w.Header().Set("Content-Type", "application/json")
	_, _ = io.WriteString(w, `{"apiVersion":"admission.k8s.io/v1","kind":"AdmissionReview","response":{"uid":"floor","allowed":true}}`)
}

// baseline decodes both pods with controller-runtime, and then does not even compare them.
func baseline() http.Handler {
	log.SetLogger(logr.Discard())
	decoder := admission.NewDecoder(scheme.Scheme)
	return &admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, request admission.Request) admission.Response {
		if err := errors.Join(decoder.DecodeRaw(request.OldObject, &corev1.Pod{}), decoder.DecodeRaw(request.Object, &corev1.Pod{})); err != nil {
			return admission.Errored(http.StatusBadRequest, err)
		}
		return admission.Allowed("")
	})}
}

// serveReference has the flags and the first log line that the harness expects.
func serveReference(name string, args []string) error {
	flags := flag.NewFlagSet(name, flag.ExitOnError)
	listen, certFile, keyFile := flags.String("listen", "", ""), flags.String("tls-cert-file", "", ""), flags.String("tls-private-key-file", "", "")
	flags.String("metrics-listen", "", "unused")
	_ = flags.Parse(args) // It exits on an error.

	server := &http.Server{Handler: http.HandlerFunc(floor)}
	if name == "baseline" {
		server.Handler = baseline()
	}
	listener, err := net.Listen("tcp", *listen)
	if err != nil {
		return err
	}
	ctx, stop := signal.NotifyContext(context.Background(), syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, func() { _ = server.Close() })
	fmt.Fprintf(os.Stderr, "{\"listen\": %q}\n", listener.Addr())
	if err := server.ServeTLS(listener, *certFile, *keyFile); !errors.Is(err, http.ErrServerClosed) {
		return err
	}
	return nil
}
