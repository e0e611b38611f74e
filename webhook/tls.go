package webhook

import (
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"

	"go.uber.org/zap"
)

func tlsConfig(config Config) *tls.Config {
	c := &tls.Config{
		MinVersion: tls.VersionTLS12,
		// The API server speaks HTTP/1.1 to a Service, and other clients fall back on it. One HTTP/2
		// connection would need the memory of sixteen.
		NextProtos:     []string{"http/1.1"},
		GetCertificate: func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return config.Certificate(), nil },
		GetConfigForClient: func(hello *tls.ClientHelloInfo) (*tls.Config, error) {
			hello.Conn.(*meteredConn).allow(maxUnyielding)
			return nil, nil
		},
	}
	if config.ClientCAs != nil {
		c.ClientCAs, c.ClientAuth = config.ClientCAs, tls.RequireAndVerifyClientCert
	}
	return c
}

// A secureConn bounds what crypto/tls buffers. By itself that takes a message of 256 KiB, even
// after the handshake.
type secureConn struct {
	net.Conn
	raw       *meteredConn
	handshake func() error // nil once it has run
}

func secure(raw net.Conn, config *tls.Config, logger *zap.Logger) net.Conn {
	metered := &meteredConn{Conn: raw}
	metered.allow(maxHello)
	server := tls.Server(metered, config)
	return &secureConn{Conn: server, raw: metered, handshake: func() error {
		err := server.Handshake()
		if plain, ok := errors.AsType[tls.RecordHeaderError](err); ok && plain.Conn != nil {
			_, _ = io.WriteString(plain.Conn, "HTTP/1.0 400 Bad Request\r\n\r\nthis port speaks HTTPS\n")
		}
		if err != nil {
			logger.Info("TLS handshake error", logText("cause", err.Error()), zap.Stringer("remote", raw.RemoteAddr()))
		}
		return err
	}}
}

func (c *secureConn) Read(p []byte) (int, error) {
	if handshake := c.handshake; handshake != nil {
		if c.handshake = nil; handshake() != nil {
			return 0, io.EOF
		}
	}
	c.raw.allow(maxUnyielding)
	return c.Conn.Read(p)
}

type meteredConn struct {
	net.Conn
	allowed, read int
}

func (c *meteredConn) allow(bytes int) { c.allowed, c.read = bytes, 0 }

func (c *meteredConn) Read(p []byte) (int, error) {
	if c.read == c.allowed {
		return 0, fmt.Errorf("the peer's TLS messages are larger than %d KiB", c.allowed>>10)
	}
	n, err := c.Conn.Read(p[:min(len(p), c.allowed-c.read)])
	c.read += n
	return n, err
}
