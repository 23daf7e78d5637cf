package providers

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"crypto/x509/pkix"
	"encoding/pem"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"time"
)

// proxy answers every request itself, whichever host it is for. It dials nothing but its own TLS listener.
type proxy struct {
	front, back *httptest.Server
	// key is that of the authority and of every host.
	key       *ecdsa.PrivateKey
	authority *x509.Certificate
}

func startProxy(handler http.Handler) (p *proxy, err error) {
	p = &proxy{}
	if p.key, err = ecdsa.GenerateKey(elliptic.P256(), rand.Reader); err != nil {
		return nil, err
	}
	p.authority = &x509.Certificate{
		Subject: pkix.Name{CommonName: "a test's own authority"}, IsCA: true, BasicConstraintsValid: true, KeyUsage: x509.KeyUsageCertSign,
	}
	signed, err := p.sign(p.authority)
	if err != nil {
		return nil, err
	}
	if p.authority, err = x509.ParseCertificate(signed); err != nil {
		return nil, err
	}
	p.back = httptest.NewUnstartedServer(handler)
	p.back.TLS = &tls.Config{GetCertificate: p.certify}
	p.back.Config.ErrorLog = log.New(io.Discard, "", 0)
	p.back.StartTLS()
	p.front = httptest.NewServer(http.HandlerFunc(p.tunnel))
	return p, nil
}

func (p *proxy) sign(certificate *x509.Certificate) ([]byte, error) {
	certificate.NotBefore, certificate.NotAfter = time.Now().Add(-time.Hour), time.Now().Add(24*time.Hour)
	return x509.CreateCertificate(rand.Reader, certificate, p.authority, p.key.Public(), p.key)
}

func (p *proxy) certify(hello *tls.ClientHelloInfo) (*tls.Certificate, error) {
	signed, err := p.sign(&x509.Certificate{Subject: pkix.Name{CommonName: hello.ServerName}, DNSNames: []string{hello.ServerName}})
	return &tls.Certificate{Certificate: [][]byte{signed}, PrivateKey: p.key}, err
}

func (p *proxy) authorityPEM() []byte {
	return pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: p.authority.Raw})
}

func (p *proxy) tunnel(w http.ResponseWriter, r *http.Request) {
	if r.Method != http.MethodConnect {
		http.NotFound(w, r)
		return
	}
	back, err := net.Dial("tcp", p.back.Listener.Addr().String())
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	defer func() { _ = back.Close() }()
	client, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer func() { _ = client.Close() }()
	_, _ = io.WriteString(client, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		_, _ = io.Copy(back, client)
		_ = back.Close()
	}()
	_, _ = io.Copy(client, back)
}

func (p *proxy) close() {
	p.front.Close()
	p.back.CloseClientConnections()
	p.back.Close()
}
