// Command issue writes a serving certificate for the stillpod Service into a directory. It makes
// a CA there the first time and reuses it after, so a renewal never changes the caBundle.
package main

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/stillpod/stillpod/certs"
)

const serviceName = "stillpod.stillpod.svc"

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: issue DIRECTORY")
		os.Exit(2)
	}
	expires := time.Now().AddDate(1, 0, 0)
	if err := issue(os.Args[1], expires); err != nil {
		fmt.Fprintln(os.Stderr, "issue:", err)
		os.Exit(1)
	}
	fmt.Printf("issued a certificate for %s until %s; keep %s to renew it\n", serviceName, expires.Format(time.DateOnly), os.Args[1])
}

func issue(dir string, expires time.Time) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	authority, err := loadOrMakeAuthority(filepath.Join(dir, "ca"))
	if err != nil {
		return err
	}
	leaf, err := certs.Issue(authority, expires, serviceName)
	if err != nil {
		return err
	}
	return save(filepath.Join(dir, "tls"), leaf)
}

func loadOrMakeAuthority(stem string) (certs.Pair, error) {
	cert, certErr := os.ReadFile(stem + ".crt")
	key, keyErr := os.ReadFile(stem + ".key")
	// Half a CA is an error: replacing it would cut the API server off from running pods.
	if !errors.Is(certErr, fs.ErrNotExist) || !errors.Is(keyErr, fs.ErrNotExist) {
		return certs.Pair{Cert: cert, Key: key}, errors.Join(certErr, keyErr)
	}
	authority, err := certs.NewAuthority()
	if err != nil {
		return authority, err
	}
	return authority, save(stem, authority)
}

func save(stem string, pair certs.Pair) error {
	return errors.Join(os.WriteFile(stem+".key", pair.Key, 0o600), os.WriteFile(stem+".crt", pair.Cert, 0o600))
}
