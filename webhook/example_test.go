package webhook_test

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/stillpod/stillpod/certs"
	"github.com/stillpod/stillpod/validation/policy"
	"github.com/stillpod/stillpod/webhook"
)

func ExampleServe() {
	authority, _ := certs.NewAuthority()
	leaf, _ := certs.Issue(authority, time.Now().Add(time.Hour), "127.0.0.1")
	pair, _ := tls.X509KeyPair(leaf.Cert, leaf.Key)
	config := webhook.Config{Certificate: func() *tls.Certificate { return &pair }, Logger: zap.NewNop()}
	config.Policy, _ = policy.Load()
	config.Admission, _ = net.Listen("tcp", "127.0.0.1:0")
	config.Metrics, _ = net.Listen("tcp", "127.0.0.1:0")

	ctx, stop := context.WithCancel(context.Background())
	go func() {
		defer stop()
		if ready, err := http.Get("http://" + config.Metrics.Addr().String() + "/readyz"); err == nil {
			fmt.Println(ready.Status)
			_ = ready.Body.Close()
		}
	}()
	fmt.Println(webhook.Serve(ctx, config))
	// Output:
	// 200 OK
	// <nil>
}
