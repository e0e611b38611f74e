package bound

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"
	"time"

	"go.uber.org/zap"

	"github.com/stillpod/stillpod/certs"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func selfSigned(t *testing.T) (server, trust *tls.Config) {
	authority, err := certs.NewAuthority()
	must(t, err)
	leaf, err := certs.Issue(authority, time.Now().Add(time.Hour), "127.0.0.1")
	must(t, err)
	pair, err := tls.X509KeyPair(leaf.Cert, leaf.Key)
	must(t, err)
	trust = &tls.Config{RootCAs: x509.NewCertPool()}
	trust.RootCAs.AddCert(pair.Leaf)
	return &tls.Config{Certificates: []tls.Certificate{pair}}, trust
}

// listen runs a server that only reads bodies, until the test ends.
func listen(t *testing.T) (address string, trust *tls.Config) {
	config, trust := selfSigned(t)
	on, err := net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	server := NewAdmissionServer(on, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		_, err := ReadBody(r, new([SmallBody]byte))
		if refusal, refused := errors.AsType[Refusal](err); refused {
			w.WriteHeader(refusal.Code)
		}
	}), config, zap.NewNop())
	go server.Run() //nolint:errcheck // A request would fail.
	t.Cleanup(func() { must(t, server.Close()) })
	return on.Addr().String(), trust
}

func send(client *http.Client, address string, size int) error {
	response, err := client.Post("https://"+address, "", bytes.NewReader(make([]byte, size)))
	if err != nil {
		return err
	}
	answer, err := io.ReadAll(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", response.Status, answer)
	}
	return errors.Join(err, response.Body.Close())
}
