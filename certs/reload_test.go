package certs

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestABrokenPairKeepsTheLastGoodOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		authority, err := NewAuthority()
		must(t, err)
		issue := func(host string) Pair {
			pair, err := Issue(authority, time.Now().Add(time.Hour), host)
			must(t, err)
			return pair
		}
		first, second := issue("first"), issue("second")
		certFile, keyFile := filepath.Join(t.TempDir(), "tls.crt"), filepath.Join(t.TempDir(), "tls.key")
		must(t, os.WriteFile(certFile, first.Cert, 0o600))
		must(t, os.WriteFile(keyFile, first.Key, 0o600))
		reloader, err := NewReloader(certFile, keyFile)
		must(t, err)
		core, logs := observer.New(zap.InfoLevel)
		go reloader.Watch(t.Context(), zap.New(core))

		for _, step := range []struct {
			do             func() error
			serves, logged string
		}{
			{func() error { return os.WriteFile(certFile, second.Cert, 0o600) }, "first", "keeping"},
			{func() error { return os.Remove(keyFile) }, "first", "keeping"},
			{func() error { return os.WriteFile(keyFile, second.Key, 0o600) }, "second", "reloaded"},
		} {
			must(t, step.do())
			time.Sleep(5 * pollInterval)
			synctest.Wait()
			entries := logs.TakeAll()
			if got := reloader.Certificate().Leaf.DNSNames[0]; got != step.serves || len(entries) != 1 || !strings.Contains(entries[0].Message, step.logged) {
				t.Errorf("serves %s and logged %v, want %s and one line with %q", got, entries, step.serves, step.logged)
			}
		}
	})
}

func TestEmptyFilesAreNoPair(t *testing.T) {
	if _, err := NewReloader(os.DevNull, os.DevNull); err == nil {
		t.Error("no error")
	}
}
