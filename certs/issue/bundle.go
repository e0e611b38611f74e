package main

import (
	"bytes"
	"crypto/x509"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"os"
	"time"
)

// settled is how old a certificate has to be for every pod to be serving it. Certificates are
// backdated by an hour, and a kubelet refreshes a Secret within minutes.
const settled = 2 * time.Hour

// A secret is stillpod-tls as the cluster has it now.
type secret struct {
	Data struct {
		Certificate []byte `json:"tls.crt"`
		Bundle      []byte `json:"ca.crt"`
	} `json:"data"`
}

// readSecret takes an empty file for a cluster that has none.
func readSecret(path string) (current secret, err error) {
	data, err := os.ReadFile(path)
	if err == nil && len(bytes.TrimSpace(data)) > 0 && json.Unmarshal(data, &current) != nil {
		err = fmt.Errorf("%s is not a Secret in JSON", path)
	}
	return current, err
}

// bundleWith returns our CA, which is the first in own, and then the cluster's others for as long
// as a pod may still be serving a certificate of theirs.
func (s secret) bundleWith(own []byte, now time.Time) []byte {
	ours, _ := pem.Decode(own)
	bundle := pem.EncodeToMemory(ours)
	if block, _ := pem.Decode(s.Data.Certificate); block != nil {
		serving, servingErr := x509.ParseCertificate(block.Bytes)
		authority, authorityErr := x509.ParseCertificate(ours.Bytes)
		if servingErr == nil && authorityErr == nil && serving.CheckSignatureFrom(authority) == nil && now.Sub(serving.NotBefore) > settled {
			return bundle
		}
	}
	for other, rest := pem.Decode(s.Data.Bundle); other != nil; other, rest = pem.Decode(rest) {
		if !bytes.Equal(other.Bytes, ours.Bytes) {
			bundle = append(bundle, pem.EncodeToMemory(other)...)
		}
	}
	return bundle
}
