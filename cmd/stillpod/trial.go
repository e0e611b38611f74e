package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/stillpod/stillpod/certs"
)

const trialReview = `{"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "request": {
  "uid": "trial", "operation": "UPDATE", "kind": {"version": "v1", "kind": "Pod"},
  "oldObject": {"metadata": {"name": "web"}, "spec": {"nodeName": "node-1", "containers": [{"name": "app", "image": "web:1"}]}},
  "object":    {"metadata": {"name": "web"}, "spec": {"nodeName": "node-1", "containers": [{"name": "app", "image": "web:2"}]}}}}
`

// A trial is what --self-signed sets up. The private keys stay in memory; its directory has only
// the CA certificate and a review to send.
type trial struct {
	pair tls.Certificate
	dir  string
	curl string
}

func newTrial(listening net.Addr) (*trial, error) {
	host, port, err := net.SplitHostPort(listening.String())
	if err != nil {
		return nil, err
	}
	if net.ParseIP(host).IsUnspecified() {
		host = "127.0.0.1"
	}
	authority, err := certs.NewAuthority()
	if err != nil {
		return nil, err
	}
	leaf, err := certs.Issue(authority, time.Now().AddDate(1, 0, 0), host, "localhost", "127.0.0.1", "::1")
	if err != nil {
		return nil, err
	}
	t := &trial{dir: filepath.Join(os.TempDir(), "stillpod-"+port)}
	if t.pair, err = tls.X509KeyPair(leaf.Cert, leaf.Key); err != nil {
		return nil, err
	}

	// The name is predictable, so the directory must be new: Mkdir fails on another user's.
	t.remove()
	if err := os.Mkdir(t.dir, 0o700); err != nil {
		return nil, err
	}
	caFile, reviewFile := t.files()
	t.curl = fmt.Sprintf("curl --cacert %s -H 'Content-Type: application/json' --data-binary %s %s",
		shellWord(caFile), shellWord("@"+reviewFile), shellWord("https://"+net.JoinHostPort(host, port)+"/validate"))
	return t, errors.Join(os.WriteFile(caFile, authority.Cert, 0o600), os.WriteFile(reviewFile, []byte(trialReview), 0o600))
}

func (t *trial) files() (ca, review string) {
	return filepath.Join(t.dir, "ca.crt"), filepath.Join(t.dir, "review.json")
}

func (t *trial) certificate() *tls.Certificate { return &t.pair }

// remove deletes only what a trial writes, and follows no link to do it.
func (t *trial) remove() {
	if info, err := os.Lstat(t.dir); err != nil || !info.IsDir() {
		return
	}
	caFile, reviewFile := t.files()
	for _, path := range []string{caFile, reviewFile, t.dir} {
		_ = os.Remove(path)
	}
}

func shellWord(s string) string {
	if strings.Trim(s, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789@:/._-") == "" {
		return s
	}
	return "'" + strings.ReplaceAll(s, "'", `'\''`) + "'"
}
