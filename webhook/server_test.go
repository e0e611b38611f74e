package webhook

import (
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

func listening(t *testing.T) Config {
	config := newFixture(t).config
	var err error
	config.Admission, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	config.Metrics, err = net.Listen("tcp", "127.0.0.1:0")
	must(t, err)
	return config
}

// listen runs a real server until the test ends.
func listen(t *testing.T) (address string, trust *tls.Config) {
	config := listening(t)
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

func TestAnIncompleteConfigIsAnError(t *testing.T) {
	for want, strip := range map[string]func(*Config){
		"Admission":   func(c *Config) { must(t, c.Admission.Close()); c.Admission = nil },
		"Policy":      func(c *Config) { c.Policy = nil },
		"Logger":      func(c *Config) { c.Logger = nil },
		"Certificate": func(c *Config) { c.Certificate = nil },
		"Leaf":        func(c *Config) { c.Certificate().Leaf = nil },
	} {
		config := listening(t)
		strip(&config)
		if err := Serve(t.Context(), config); err == nil || !strings.Contains(err.Error(), want) || config.Metrics.Close() == nil {
			t.Errorf("without %s: got %v, or a listener left open", want, err)
		}
	}
}
