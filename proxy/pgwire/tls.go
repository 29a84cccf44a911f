package pgwire

import (
	"bytes"
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"errors"
	"fmt"
	"io"
	"net"
	"time"

	"github.com/xdg-go/scram"
)

const (
	alpnProtocol = "postgresql"
	// tlsHandshake is the first byte of TLS. No start-up message is long enough to begin with it.
	tlsHandshake = 0x16
)

type tlsSetup struct {
	config *tls.Config
	// binding is empty for a certificate whose signature has no hash to bind with.
	binding scram.ChannelBinding
}

func newTLSSetup(certFile, keyFile string) (*tlsSetup, error) {
	certificate, err := loadCertificate(certFile, keyFile)
	if err != nil {
		return nil, fmt.Errorf("TLS certificate: %w", err)
	}
	leaf, err := x509.ParseCertificate(certificate.Certificate[0])
	if err != nil {
		return nil, fmt.Errorf("TLS certificate: %w", err)
	}
	// The library hashes the peer's certificate, as a client must. The server's side needs its own.
	binding, _ := scram.NewTLSServerEndpointBinding(&tls.ConnectionState{PeerCertificates: []*x509.Certificate{leaf}})
	config := &tls.Config{
		Certificates: []tls.Certificate{certificate}, NextProtos: []string{alpnProtocol},
		MinVersion: tls.VersionTLS12, SessionTicketsDisabled: true, DynamicRecordSizingDisabled: true,
	}
	return &tlsSetup{config, binding}, nil
}

func loadCertificate(certFile, keyFile string) (tls.Certificate, error) {
	if (certFile == "") != (keyFile == "") {
		return tls.Certificate{}, errors.New("give both the certificate and its key, or neither")
	}
	if certFile != "" {
		return tls.LoadX509KeyPair(certFile, keyFile)
	}
	key, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	if err != nil {
		return tls.Certificate{}, err
	}
	template := &x509.Certificate{
		Subject: pkix.Name{CommonName: "portico"}, DNSNames: []string{"localhost"},
		NotBefore: time.Now().AddDate(0, 0, -1), NotAfter: time.Now().AddDate(10, 0, 0),
		KeyUsage: x509.KeyUsageDigitalSignature, ExtKeyUsage: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth},
	}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	return tls.Certificate{Certificate: [][]byte{der}, PrivateKey: key}, err
}

func (c *conn) encrypted() bool { return c.link != c.socket }

// upgrade answers an SSLRequest. Bytes that came behind it were not encrypted, and may be anyone's.
func (c *conn) upgrade() error {
	if c.unread < len(c.in) {
		return violation("received unencrypted data after SSL request")
	}
	if err := errors.Join(c.put([]byte{'S'}), c.flush()); err != nil {
		return err
	}
	_, err := c.handshake(c.socket)
	return err
}

// acceptDirectTLS serves a client that starts with the handshake. ALPN shows that it means this protocol.
func (c *conn) acceptDirectTLS() error {
	if first, err := c.peek(1); err != nil || first[0] != tlsHandshake {
		return err
	}
	received := bytes.NewReader(c.in)
	c.in = nil
	state, err := c.handshake(replayed{c.socket, io.MultiReader(received, c.socket)})
	if err == nil && state.NegotiatedProtocol != alpnProtocol {
		return violation("received direct SSL connection request without ALPN protocol negotiation extension")
	}
	return err
}

func (c *conn) handshake(socket net.Conn) (tls.ConnectionState, error) {
	link := tls.Server(socket, c.server.tls.config)
	c.link = link
	err := link.Handshake()
	if err != nil {
		c.server.options.Log.Info("TLS handshake failed", "client", c.socket.RemoteAddr(), "error", err)
	}
	return link.ConnectionState(), err
}

// replayed is a socket from which some bytes have been read already.
type replayed struct {
	net.Conn
	whole io.Reader
}

func (r replayed) Read(p []byte) (int, error) { return r.whole.Read(p) }
