// Package certs keeps a serving certificate current, and issues one where nothing else does.
package certs

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"sync/atomic"
	"time"

	"go.uber.org/zap"
)

// Reading two small files this often is cheap. Unlike a file watch, it cannot lose track when
// the kubelet swaps a Secret volume's symlink.
const pollInterval = time.Second

// Reloader holds the last good pair from a certificate file and a key file.
type Reloader struct {
	// DNSName, if set before Watch, is a name that a new certificate must have to count as good.
	DNSName string

	certFile, keyFile string
	certPEM, keyPEM   []byte
	current           atomic.Pointer[tls.Certificate]
}

// NewReloader loads the pair for the first time.
func NewReloader(certFile, keyFile string) (*Reloader, error) {
	r := &Reloader{certFile: certFile, keyFile: keyFile}
	if _, err := r.reload(); err != nil {
		return nil, err
	}
	return r, nil
}

// Certificate returns the current pair. It is safe for concurrent use.
func (r *Reloader) Certificate() *tls.Certificate { return r.current.Load() }

// Watch follows the files until ctx ends. A broken pair is logged once, and the last good one stays.
func (r *Reloader) Watch(ctx context.Context, logger *zap.Logger) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var reported string
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
		switch changed, err := r.reload(); {
		case err == nil:
			reported = ""
			if changed {
				logger.Info("certificate reloaded", zap.Time("expires", r.Certificate().Leaf.NotAfter))
			}
		case err.Error() != reported:
			reported = err.Error()
			logger.Error("keeping the last good certificate", zap.Error(err))
		}
	}
}

func (r *Reloader) reload() (changed bool, err error) {
	certPEM, certErr := os.ReadFile(r.certFile)
	keyPEM, keyErr := os.ReadFile(r.keyFile)
	if err := errors.Join(certErr, keyErr); err != nil {
		return false, fmt.Errorf("reading the serving certificate: %w", err)
	}
	if r.Certificate() != nil && bytes.Equal(certPEM, r.certPEM) && bytes.Equal(keyPEM, r.keyPEM) {
		return false, nil
	}
	pair, err := tls.X509KeyPair(certPEM, keyPEM)
	if err == nil && r.DNSName != "" {
		err = pair.Leaf.VerifyHostname(r.DNSName)
	}
	if err != nil {
		return false, fmt.Errorf("loading %s and %s: %w", r.certFile, r.keyFile, err)
	}
	r.certPEM, r.keyPEM = certPEM, keyPEM
	r.current.Store(&pair)
	return true, nil
}
