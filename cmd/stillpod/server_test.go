package main

import (
	"bytes"
	"crypto/tls"
	"crypto/x509"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"
	"time"

	admissionv1 "k8s.io/api/admission/v1"

	"github.com/stillpod/stillpod/certs"
)

// A server is "stillpod serve" in a process of its own.
type server struct {
	process         *exec.Cmd
	url, metricsURL string
	stdout, stderr  string // files
	authority       certs.Pair
	secretVolume    string
	// env is added to the environment. With logPipe, standard error is a pipe, of which log is the other end.
	env     []string
	logPipe bool
	log     *os.File
}

func startServer(t *testing.T, flags ...string) *server {
	return (&server{}).withCertificate(t, flags...)
}

func (s *server) withCertificate(t *testing.T, flags ...string) *server {
	authority, err := certs.NewAuthority()
	must(t, err)
	s.authority, s.secretVolume = authority, t.TempDir()
	s.mountCertificate(t, "first")
	for _, name := range []string{"tls.crt", "tls.key"} {
		must(t, os.Symlink("..data/"+name, filepath.Join(s.secretVolume, name)))
	}
	s.start(t, append(flags, "--tls-cert-file", s.secretVolume+"/tls.crt", "--tls-private-key-file", s.secretVolume+"/tls.key")...)
	return s
}

// mountCertificate updates the volume as the kubelet does: a new directory, and one symlink swapped.
func (s *server) mountCertificate(t *testing.T, name string) {
	leaf, err := certs.Issue(s.authority, time.Now().Add(time.Hour), "127.0.0.1", name)
	must(t, err)
	at := func(path string) string { return filepath.Join(s.secretVolume, path) }
	must(t, errors.Join(
		os.Mkdir(at(name), 0o700),
		os.WriteFile(at(name+"/tls.crt"), leaf.Cert, 0o600),
		os.WriteFile(at(name+"/tls.key"), leaf.Key, 0o600),
		os.Symlink(name, at("..data_tmp")),
		os.Rename(at("..data_tmp"), at("..data")),
	))
}

func (s *server) start(t *testing.T, flags ...string) {
	self, err := os.Executable()
	must(t, err)
	stdout, stdoutErr := os.Create(file(t, ""))
	log, logErr := os.Create(file(t, ""))
	must(t, errors.Join(stdoutErr, logErr))
	s.process = exec.Command(self, append([]string{"serve", "--listen=127.0.0.1:0", "--metrics-listen=127.0.0.1:0"}, flags...)...)
	s.process.Env, s.process.Dir = slices.Concat(os.Environ(), s.env, []string{runAsMain + "=1"}), t.TempDir()
	s.process.Stdout, s.process.Stderr, s.stdout, s.stderr = stdout, log, stdout.Name(), log.Name()
	if s.logPipe {
		must(t, log.Close())
		s.log, log, err = os.Pipe()
		must(t, err)
		s.process.Stderr = log
	}
	must(t, errors.Join(s.process.Start(), stdout.Close(), log.Close()))
	t.Cleanup(func() {
		if s.process.ProcessState == nil {
			must(t, errors.Join(s.process.Process.Signal(os.Interrupt), s.process.Wait()))
		}
	})

	var serving struct{ Listen, MetricsListen string }
	await(t, "the server to start", func() bool {
		if s.logPipe {
			return json.NewDecoder(s.log).Decode(&serving) == nil
		}
		logged, err := os.ReadFile(s.stderr)
		return err == nil && json.NewDecoder(bytes.NewReader(logged)).Decode(&serving) == nil
	})
	s.url, s.metricsURL = "https://"+serving.Listen, "http://"+serving.MetricsListen
}

func (s *server) client() *http.Client {
	roots := x509.NewCertPool()
	roots.AppendCertsFromPEM(s.authority.Cert)
	return &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
}

func post(client *http.Client, url string, review []byte) (*admissionv1.AdmissionResponse, error) {
	response, err := client.Post(url, "application/json", bytes.NewReader(review))
	if err != nil {
		return nil, err
	}
	body, err := io.ReadAll(response.Body)
	var answer admissionv1.AdmissionReview
	err = errors.Join(err, response.Body.Close(), json.Unmarshal(body, &answer))
	return answer.Response, err
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for end := time.Now().Add(time.Minute); !done(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			t.Fatal("gave up waiting for " + what)
		}
	}
}
