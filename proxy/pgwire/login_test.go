package pgwire_test

import (
	"crypto/tls"
	"crypto/x509"
	"encoding/binary"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/proxy/pgwire"
)

func (l library) dial(t *testing.T) *player {
	return newPlayer(t, must(net.Dial("tcp", l.Server.Addr().String())))
}

// outcome is "ok", or the SQLSTATE of the refusal.
func outcome(t *testing.T, url string) string {
	conn, err := pgconn.Connect(t.Context(), url)
	if err != nil {
		return code(err)
	}
	defer conn.Close(t.Context())
	expect(t, conn, "SELECT count(*) FROM books", "7")
	return "ok"
}

func TestLogins(t *testing.T) {
	l := start(t, pgwire.Options{})
	admin := pgtest.Connect(t, l.warehouse)
	verifier := ask(admin, "SELECT rolpassword FROM pg_authid WHERE rolname = 'postgres'")
	l.Publish(t, porticotest.Files{accessFile: access + "  - {name: hashed, password: '" + verifier + "', roles: [visitor]}\n" +
		"  - {name: ligature, password: 'ﬁne', roles: [visitor]}"})
	guest := l.URL("guest", "library")
	secure := strings.Replace(guest, "disable", "require", 1)
	for _, c := range [][2]string{
		{guest, "ok"},
		{secure + "&channel_binding=require", "ok"},
		{secure + "&channel_binding=disable", "ok"},
		{secure + "&sslnegotiation=direct", "ok"},
		{guest + "&max_protocol_version=3.2", "ok"},
		{l.URL("hashed", "library") + "&password=" + pgtest.Password, "ok"},
		{l.URL("hashed", "library") + "&password=" + url.QueryEscape(verifier), "28P01"},
		{l.URL("ligature", "library") + "&password=fine", "ok"},
		{guest + "&password=wrong", "28P01"},
		{l.URL("nobody", "library"), "28P01"},
		{l.URL("guest", "nowhere") + "&password=wrong", "28P01"},
		{l.URL("guest", "nowhere"), "3D000"},
		{l.URL("guest", "library__nowhere"), "3D000"},
		{l.URL("guest", "library__embedded"), "3D000"},
		{l.URL("owner", "library__embedded"), "ok"},
		{guest + "&portico.deployment=embedded", "22023"},
		{guest + "&role=owner", "42501"},
		{guest + "&nothing=1", "42704"},
		{guest + "&client_encoding=LATIN1", "0A000"},
		{guest + "&replication=database", "0A000"},
		{guest + "&options=-x", "42601"},
		{guest + "&options=-c%20jit", "42601"},
	} {
		if got := outcome(t, c[0]); got != c[1] {
			t.Errorf("%s: got %s, want %s", c[0], got, c[1])
		}
	}
}

func TestStartupSettingsBecomeTheDefaults(t *testing.T) {
	l := start(t, pgwire.Options{})
	config := must(pgconn.ParseConfig(l.URL("owner", "library")))
	config.RuntimeParams = map[string]string{
		"options":         `-c app.path=a\ b\\c  --statement-timeout=90s -cTimeZone=Asia/Tokyo -c portico.deployment=embedded`,
		"timezone":        "Europe/Oslo",
		"client_encoding": "'utf-8'",
	}
	conn := must(pgconn.ConnectConfig(t.Context(), config))
	defer conn.Close(t.Context())
	expect(t, conn, "SET TIME ZONE UTC; SET app.path = 1; SET portico.deployment = main; SHOW portico.deployment", "main")
	expect(t, conn, "DISCARD ALL", "")
	for name, want := range map[string]string{
		"app.path": `a b\c`, "statement_timeout": "90s", "TimeZone": "Europe/Oslo", "portico.deployment": "embedded",
	} {
		expect(t, conn, "SHOW "+name, want)
	}
	for name, want := range map[string]string{
		"server_version": "15.0 (Portico)", "client_encoding": "UTF8", "session_authorization": "owner", "TimeZone": "Europe/Oslo",
	} {
		if got := conn.ParameterStatus(name); got != want {
			t.Errorf("%s is reported as %q, want %q", name, got, want)
		}
	}
}

func startupOf(user string) *pgproto3.StartupMessage {
	return &pgproto3.StartupMessage{ProtocolVersion: pgproto3.ProtocolVersion30, Parameters: map[string]string{"user": user}}
}

func TestAnUnknownUserGetsASteadyChallenge(t *testing.T) {
	l := start(t, pgwire.Options{})
	challenge := func(user string) string {
		p := l.dial(t)
		p.add(startupOf(user))
		p.until('R')
		p.add(&pgproto3.SASLInitialResponse{AuthMechanism: "SCRAM-SHA-256", Data: []byte("n,,n=,r=nonce")})
		_, saltAndCount, _ := strings.Cut(p.until('R')[0], ",s=")
		return saltAndCount
	}
	known, unknown := challenge("guest"), challenge("nobody")
	if unknown != challenge("nobody") || unknown == challenge("no one") || len(known) != len(unknown) || !strings.HasSuffix(unknown, ",i=4096") {
		t.Errorf("the challenges tell users apart: %q and %q", known, unknown)
	}
}

func TestFirstMessages(t *testing.T) {
	l := start(t, pgwire.Options{LoginTimeout: time.Second})
	packet := func(version uint32, body string) string {
		return string(binary.BigEndian.AppendUint32(binary.BigEndian.AppendUint32(nil, uint32(len(body)+8)), version)) + body
	}
	const v3, user, sasl = 3 << 16, "user\x00guest\x00", "R ···\nSCRAM-SHA-256··"
	for name, c := range map[string][2]string{
		"an old version":          {packet(2<<16, user+"\x00"), "E FATAL 0A000, closed"},
		"a new version":           {packet(v3+9, user+"_pq_.x\x001\x00\x00") + "X\x00\x00\x00\x04", "v ·\x03·····\x01_pq_.x·, " + sasl + ", E FATAL 08P01, closed"},
		"no user":                 {packet(v3, "database\x00x\x00\x00"), "E FATAL 28000, closed"},
		"no terminator":           {packet(v3, user), "E FATAL 08P01, closed"},
		"no body":                 {packet(v3, ""), "E FATAL 08P01, closed"},
		"a short length":          {"\x00\x00\x00\x01", "E FATAL 08P01, closed"},
		"a long length":           {"\x00\x10\x00\x00", "E FATAL 08P01, closed"},
		"a long password":         {packet(v3, user+"\x00") + "p\x00\x10\x00\x00", sasl + ", E FATAL 08P01, closed"},
		"plain text after an SSL": {packet(80877103, "") + packet(v3, user+"\x00"), "E FATAL 08P01, closed"},
		"silence":                 {"\x00", "closed"},
	} {
		t.Run(name, func(t *testing.T) {
			p := l.dial(t)
			p.pending = []byte(c[0])
			p.expect(c[1], `\until Z`)
		})
	}
}

func TestGSSIsDeclinedAndTLSStillOffered(t *testing.T) {
	p := start(t, pgwire.Options{}).dial(t)
	answers := make([]byte, 2)
	for i, request := range []pgproto3.FrontendMessage{&pgproto3.GSSEncRequest{}, &pgproto3.SSLRequest{}} {
		p.add(request)
		p.write()
		must(io.ReadFull(p.socket, answers[i:i+1]))
	}
	if string(answers) != "NS" {
		t.Errorf("got %q", answers)
	}
}

func TestDirectTLSNeedsALPN(t *testing.T) {
	l := start(t, pgwire.Options{})
	socket := must(tls.Dial("tcp", l.Server.Addr().String(), &tls.Config{InsecureSkipVerify: true}))
	newPlayer(t, socket).expect("E FATAL 08P01, closed", `\until Z`)
}

func TestTLSIsRequiredOffLoopback(t *testing.T) {
	for address, want := range map[string]bool{"127.0.0.1": false, "::1": false, "0.0.0.0": true, "::": true, "192.0.2.1": true} {
		if got := pgwire.NeedsTLS(&net.TCPAddr{IP: net.ParseIP(address)}); got != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
	l := start(t, pgwire.Options{})
	l.Server = pgwire.ServeAsIfPublic(t, l.Engine)
	plain := l.URL("guest", "library")
	if got := outcome(t, plain) + " " + outcome(t, strings.Replace(plain, "disable", "require", 1)); got != "28000 ok" {
		t.Errorf("got %s", got)
	}
}

// writeCertificate borrows the standard library's test certificate, which names 127.0.0.1.
func writeCertificate(t *testing.T) (certFile, keyFile string) {
	lender := httptest.NewTLSServer(nil)
	lender.Close()
	write := func(kind string, der []byte) string {
		path := filepath.Join(t.TempDir(), "file.pem")
		if err := os.WriteFile(path, pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}), 0o600); err != nil {
			t.Fatal(err)
		}
		return path
	}
	return write("CERTIFICATE", lender.Certificate().Raw), write("PRIVATE KEY", must(x509.MarshalPKCS8PrivateKey(lender.TLS.Certificates[0].PrivateKey)))
}

func TestPsql(t *testing.T) {
	certFile, keyFile := writeCertificate(t)
	const script = `\set FETCH_COUNT 2
SELECT id FROM books WHERE id < 4 ORDER BY 1;
\set ON_ERROR_ROLLBACK on
BEGIN; SELECT missing; SELECT 'recovered'; COMMIT;
\copy (SELECT id, shelf FROM books WHERE id = 7) TO STDOUT CSV
\echo :SERVER_VERSION_NUM`
	for mode, options := range map[string]pgwire.Options{
		"disable":                         {},
		"require&channel_binding=require": {},
		"verify-full&channel_binding=require&sslrootcert=" + certFile: {CertFile: certFile, KeyFile: keyFile},
	} {
		url := strings.Replace(start(t, options).URL("guest", "library"), "disable", mode, 1)
		psql := exec.CommandContext(t.Context(), must(pgtest.Program("psql")), "-XqAt", url)
		psql.Stdin, psql.Stderr = strings.NewReader(script), t.Output()
		if output, err := psql.Output(); err != nil || string(output) != "1\n2\n3\nrecovered\n7,é\n150000\n" {
			t.Errorf("sslmode=%s: %v: %q", mode, err, output)
		}
	}
}
