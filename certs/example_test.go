package certs_test

import (
	"crypto/tls"
	"fmt"
	"time"

	"github.com/stillpod/stillpod/certs"
)

func ExampleIssue() {
	authority, _ := certs.NewAuthority()
	leaf, _ := certs.Issue(authority, time.Now().Add(time.Hour), "stillpod.stillpod.svc")
	pair, err := tls.X509KeyPair(leaf.Cert, leaf.Key)
	fmt.Println(pair.Leaf.DNSNames, err)
	// Output: [stillpod.stillpod.svc] <nil>
}
