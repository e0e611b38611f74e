package main

import (
	"bytes"
	"crypto/aes"
	"crypto/cipher"
	"crypto/hkdf"
	"crypto/sha256"
	"crypto/tls"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"net"
	"slices"
	"strings"
)

// A peer uses a new connection in some way, and then leaves it open.
type peer func(conn net.Conn, trust *tls.Config) error

func silent(net.Conn, *tls.Config) error { return nil }

// sends never reads an answer.
func sends(text string) peer {
	data := []byte(text)
	return func(conn net.Conn, trust *tls.Config) error {
		if trust != nil {
			conn = tls.Client(conn, trust)
		}
		_, err := conn.Write(data)
		return err
	}
}

// head lacks the empty line that would end it.
func head(length int, fields string) string {
	return fmt.Sprintf("POST /validate HTTP/1.1\r\nHost: bench\r\nContent-Type: application/json\r\nContent-Length: %d\r\n%s", length, fields)
}

func request(body []byte) string { return head(len(body), "\r\n") + string(body) }

// fieldNames are distinct and as short as can be, and each is followed by suffix.
func fieldNames(count int, suffix string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789!#$%&'*+-.^_`|~"
	var names strings.Builder
	for i := range count {
		fmt.Fprintf(&names, "%c%c%s", alphabet[i/len(alphabet)], alphabet[i%len(alphabet)], suffix)
	}
	return names.String()
}

// deaf ends a client's handshake after its hello.
type deaf struct{ net.Conn }

func (deaf) Read([]byte) (int, error) { return 0, io.EOF }

func offersProtocols(count int) peer {
	protocols := append(slices.Repeat([]string{"x"}, count), "http/1.1")
	return func(conn net.Conn, trust *tls.Config) error {
		trust.NextProtos = protocols
		_ = tls.Client(deaf{conn}, trust).Handshake() // It is meant to fail.
		return nil
	}
}

const recordHandshake, recordData = 22, 23

func recordHeader(kind byte, length int) []byte {
	return binary.BigEndian.AppendUint16([]byte{kind, 3, 3}, uint16(length))
}

// unfinishedCertificate is most of the longest message that crypto/tls takes, cut up for records.
func unfinishedCertificate() [][]byte {
	const certificate = 11
	return slices.Collect(slices.Chunk(append([]byte{certificate, 4, 0, 0}, make([]byte, 255<<10)...), 16<<10))
}

func stallsInHandshake() peer {
	var records []byte
	for _, part := range unfinishedCertificate() {
		records = slices.Concat(records, recordHeader(recordHandshake, len(part)), part)
	}
	return func(conn net.Conn, trust *tls.Config) error {
		trust.MaxVersion = tls.VersionTLS12
		_ = tls.Client(deaf{conn}, trust).Handshake() // It is meant to fail.
		_, err := conn.Write(records)
		return err
	}
}

// stallsAfterHandshake seals its own TLS 1.3 records (RFC 8446, 5.2 and 7.3), since crypto/tls
// would never send such a message.
func stallsAfterHandshake() peer {
	parts := unfinishedCertificate()
	return func(conn net.Conn, trust *tls.Config) error {
		var keyLog bytes.Buffer
		trust.KeyLogWriter = &keyLog
		client := tls.Client(conn, trust)
		if err := client.Handshake(); err != nil {
			return err
		}
		if client.ConnectionState().CipherSuite != tls.TLS_AES_128_GCM_SHA256 {
			return errors.New("the load needs AES-128-GCM")
		}
		var random, secret []byte
		_, line, _ := strings.Cut(keyLog.String(), "CLIENT_TRAFFIC_SECRET_0")
		_, scanErr := fmt.Sscanf(line, "%x %x", &random, &secret)
		key, keyErr := hkdf.Expand(sha256.New, secret, "\x00\x10\x09tls13 key\x00", 16)
		iv, ivErr := hkdf.Expand(sha256.New, secret, "\x00\x0c\x08tls13 iv\x00", 12)
		block, blockErr := aes.NewCipher(key)
		if err := errors.Join(scanErr, keyErr, ivErr, blockErr); err != nil {
			return err
		}
		sealer, err := cipher.NewGCM(block)
		for i := 0; i < len(parts) && err == nil; i++ {
			nonce, header := slices.Clone(iv), recordHeader(recordData, len(parts[i])+1+sealer.Overhead())
			nonce[len(nonce)-1] ^= byte(i)
			_, err = conn.Write(sealer.Seal(slices.Clone(header), nonce, append(slices.Clone(parts[i]), recordHandshake), header))
		}
		return err
	}
}
