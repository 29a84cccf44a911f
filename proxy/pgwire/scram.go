package pgwire

import (
	"bytes"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strconv"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/maypok86/otter/v2"
	"github.com/xdg-go/scram"

	"portico/internal/sqlerr"
)

const (
	scramPlain = "SCRAM-SHA-256"
	scramBound = "SCRAM-SHA-256-PLUS"

	scramIterations = 4096
	maxCachedKeys   = 10_000
)

// authenticate treats an unknown user as one whose password nobody knows.
func (c *conn) authenticate(user string) error {
	conversation, mechanisms := c.newConversation(user)
	c.send(&pgproto3.AuthenticationSASL{AuthMechanisms: mechanisms})
	body, err := c.receiveSASL()
	if err != nil {
		return err
	}
	var initial pgproto3.SASLInitialResponse
	if initial.Decode(body) != nil || !slices.Contains(mechanisms, initial.AuthMechanism) ||
		(initial.AuthMechanism == scramBound) != bytes.HasPrefix(initial.Data, []byte("p=")) {
		return violation("client selected an invalid SASL authentication mechanism")
	}
	challenge, err := conversation.Step(string(initial.Data))
	if err != nil {
		return violation("malformed SCRAM message").WithDetail("%v.", err)
	}
	c.send(&pgproto3.AuthenticationSASLContinue{Data: []byte(challenge)})
	if body, err = c.receiveSASL(); err != nil {
		return err
	}
	signature, err := conversation.Step(string(body))
	if err != nil || !conversation.Valid() {
		return sqlerr.New(pgerrcode.InvalidPassword, "password authentication failed for user %q", user)
	}
	c.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	c.send(&pgproto3.AuthenticationOk{})
	return nil
}

func (c *conn) newConversation(user string) (conversation *scram.ServerConversation, mechanisms []string) {
	password := ""
	if view := c.server.engine.Workspace().View(user); view != nil {
		password = view.User.Password
	}
	// The name inside the exchange is ignored, as in PostgreSQL. NewServer never fails.
	server, _ := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) {
		return c.server.keys.credentials(user, password)
	})
	if binding := c.server.tls.binding; c.encrypted() && binding.IsSupported() {
		return server.NewConversationWithChannelBinding(binding), []string{scramBound, scramPlain}
	}
	return server.NewConversation(), []string{scramPlain}
}

func (c *conn) receiveSASL() ([]byte, error) {
	kind, body, err := c.receive(maxLoginMessage)
	if err == nil && kind != 'p' {
		return nil, violation("expected SASL response, got message type %d", kind)
	}
	return body, err
}

// keyring derives a password's keys at its first login, since doing so is slow by design.
type keyring struct {
	secret  string
	derived *otter.Cache[[sha256.Size]byte, scram.StoredCredentials]
}

func newKeyring() *keyring {
	return &keyring{rand.Text(), otter.Must(&otter.Options[[sha256.Size]byte, scram.StoredCredentials]{MaximumSize: maxCachedKeys})}
}

func (k *keyring) credentials(user, password string) (scram.StoredCredentials, error) {
	if stored, ok := readVerifier(password); ok {
		return stored, nil
	}
	if password == "" {
		password = k.secret
	}
	// The salt depends on the name alone, so it is as steady for an unknown user as for a known one.
	salt := sha256.Sum256([]byte(k.secret + user))
	id := sha256.Sum256(append(salt[:], password...))
	if stored, ok := k.derived.GetIfPresent(id); ok {
		return stored, nil
	}
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil { // clients send a password that SASLprep refuses as it is
		client, _ = scram.SHA256.NewClientUnprepped("", password, "")
	}
	stored, err := client.GetStoredCredentialsWithError(scram.KeyFactors{Salt: string(salt[:16]), Iters: scramIterations})
	if err == nil {
		k.derived.Set(id, stored)
	}
	return stored, err
}

var verifierForm = regexp.MustCompile(`^SCRAM-SHA-256\$(\d+):([^$:]+)\$([^$:]+):([^$:]+)$`)

func readVerifier(password string) (scram.StoredCredentials, bool) {
	parts := verifierForm.FindStringSubmatch(password)
	if parts == nil {
		return scram.StoredCredentials{}, false
	}
	iterations, err := strconv.Atoi(parts[1])
	decode := func(text string) []byte {
		data, failure := base64.StdEncoding.DecodeString(text)
		err = errors.Join(err, failure)
		return data
	}
	stored := scram.StoredCredentials{
		KeyFactors: scram.KeyFactors{Salt: string(decode(parts[2])), Iters: iterations},
		StoredKey:  decode(parts[3]), ServerKey: decode(parts[4]),
	}
	return stored, err == nil
}
