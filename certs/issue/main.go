// Command issue writes a serving certificate for the stillpod Service into a directory. It makes
// a CA there the first time and reuses it after, so a renewal never changes the caBundle.
// Given the cluster's current Secret, it keeps trusting whatever CA the running pods may depend on.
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
	if len(os.Args) != 2 && len(os.Args) != 3 {
		fmt.Fprintln(os.Stderr, "usage: issue DIRECTORY [CURRENT_SECRET.json]")
		os.Exit(2)
	}
	expires := time.Now().AddDate(1, 0, 0)
	var current secret
	var err error
	if len(os.Args) == 3 {
		current, err = readSecret(os.Args[2])
	}
	if err == nil {
		err = issue(os.Args[1], expires, current)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "issue:", err)
		os.Exit(1)
	}
	fmt.Printf("issued a certificate for %s until %s; keep %s to renew it\n", serviceName, expires.Format(time.DateOnly), os.Args[1])
}

func issue(dir string, expires time.Time, current secret) error {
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
	err = os.WriteFile(filepath.Join(dir, "ca.crt"), current.bundleWith(authority.Cert, time.Now()), 0o600)
	return errors.Join(err, save(filepath.Join(dir, "tls"), leaf))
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
