package pgwire

import (
	"cmp"
	"encoding/binary"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/proxy/session"
)

// The codes that stand in a first message where the version would.
const (
	cancelRequest = 1234<<16 | 5678
	sslRequest    = 1234<<16 | 5679
	gssRequest    = 1234<<16 | 5680
)

// logIn returns no session and no error for a request to cancel.
func (c *conn) logIn() (*session.Session, error) {
	version, body, err := c.negotiate()
	switch {
	case err != nil:
		return nil, err
	case version == cancelRequest:
		if len(body) >= 4 {
			c.server.routeCancel(int32(binary.BigEndian.Uint32(body)), body[4:])
		}
		return nil, nil
	case version>>16 != 3:
		return nil, sqlerr.New(pgerrcode.FeatureNotSupported,
			"unsupported frontend protocol %d.%d: server supports 3.0 to 3.0", version>>16, version&0xffff)
	case c.server.needsTLS && !c.encrypted():
		return nil, sqlerr.New(pgerrcode.InvalidAuthorizationSpecification, "this server accepts only TLS connections").
			WithHint("Connect with sslmode=require.")
	}
	request, err := readStartup(string(body))
	if err != nil {
		return nil, err
	}
	if version != pgproto3.ProtocolVersion30 || len(request.extensions) > 0 {
		// Clients expect the whole version in this field, as PostgreSQL sends it.
		c.send(&pgproto3.NegotiateProtocolVersion{NewestMinorProtocol: pgproto3.ProtocolVersion30, UnrecognizedOptions: request.extensions})
	}
	tenant, realm := c.server.tenantOf(request.Database)
	if err := c.authenticate(realm, request.User, tenant.password(request.User)); err != nil {
		return nil, err
	}
	request.Address = c.socket.RemoteAddr().String()
	return tenant.sessions.Open(request.Login, c)
}

// negotiate answers requests for encryption, and returns the first message that is something else.
func (c *conn) negotiate() (code uint32, body []byte, err error) {
	if err := c.acceptDirectTLS(); err != nil {
		return 0, nil, err
	}
	for refusedGSS := false; ; {
		message, err := c.frame(0, maxLoginMessage)
		if err != nil {
			return 0, nil, err
		}
		if len(message) < 8 {
			return 0, nil, violation("invalid length of startup packet")
		}
		switch code := binary.BigEndian.Uint32(message[4:]); {
		case code == sslRequest && !c.encrypted():
			err = c.upgrade()
		case code == gssRequest && !c.encrypted() && !refusedGSS:
			refusedGSS, err = true, c.put([]byte{'N'})
		default:
			return code, message[8:], nil
		}
		if err != nil {
			return 0, nil, err
		}
	}
}

type startup struct {
	session.Login
	// extensions are the protocol options asked for. Portico knows none.
	extensions []string
}

func readStartup(body string) (request startup, err error) {
	words := strings.Split(body, "\x00")
	if len(words)%2 != 0 || words[len(words)-1] != "" || words[len(words)-2] != "" {
		return request, violation("invalid startup packet layout: expected terminator as last byte")
	}
	var options, parameters [][2]string
	for ; len(words) > 2 && err == nil; words = words[2:] {
		switch name, text := words[0], words[1]; {
		case name == "user":
			request.User = text
		case name == "database":
			request.Database = text
		case name == "options":
			options, err = readOptions(text)
		case name == "replication":
			if !isFalse(text) {
				err = sqlerr.Unsupported("replication")
			}
		case strings.HasPrefix(name, "_pq_."):
			request.extensions = append(request.extensions, name)
		default:
			parameters = append(parameters, [2]string{name, text})
		}
		if words[0] != "application_name" { // which may be in any encoding, and is reduced to ASCII
			err = cmp.Or(err, value.CheckEncoding(words[1]))
		}
	}
	if err == nil && request.User == "" {
		err = sqlerr.New(pgerrcode.InvalidAuthorizationSpecification, "no PostgreSQL user name specified in startup packet")
	}
	request.Database, request.Settings = cmp.Or(request.Database, request.User), slices.Concat(options, parameters)
	return request, err
}

func isFalse(text string) bool {
	on, err := value.Parse(types.Bool, text, value.Standard)
	return err == nil && on == false
}

// readOptions takes the switches -c name=value and --name=value.
func readOptions(text string) (settings [][2]string, err error) {
	for words := splitWords(text); len(words) > 0; words = words[1:] {
		word := words[0]
		if word == "-c" && len(words) > 1 {
			words = words[1:]
			word += words[0]
		}
		name, text, ok := strings.Cut(word, "=")
		if !ok || !strings.HasPrefix(name, "-c") && !strings.HasPrefix(name, "--") {
			return nil, sqlerr.New(pgerrcode.SyntaxError, "invalid command-line argument for server process: %s", word).
				WithHint("Write -c name=value.")
		}
		settings = append(settings, [2]string{strings.ReplaceAll(name[2:], "-", "_"), text})
	}
	return settings, nil
}

var (
	optionWord = regexp.MustCompile(`(?s)(?:\\.|[^\s\\])+`)
	escape     = regexp.MustCompile(`(?s)\\(.)`)
)

// splitWords cuts at white space. A backslash makes the next character an ordinary one.
func splitWords(text string) []string {
	words := optionWord.FindAllString(text, -1)
	for i, word := range words {
		words[i] = escape.ReplaceAllString(word, "$1")
	}
	return words
}
