package pgwire

import (
	"bytes"
	"cmp"
	"crypto/rand"
	"crypto/sha256"
	"slices"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"
	"github.com/maypok86/otter/v2"
	"github.com/xdg-go/scram"

	"portico/internal/password"
	"portico/internal/sqlerr"
)

const (
	scramPlain = "SCRAM-SHA-256"
	scramBound = "SCRAM-SHA-256-PLUS"

	maxCachedKeys = 10_000
)

// authenticate treats an empty password, that of an unknown user or workspace, as one that nobody knows.
func (c *conn) authenticate(realm, user, expected string) error {
	conversation, mechanisms := c.newConversation(realm+"\x00"+user, expected)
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
	if err != nil || !conversation.Valid() || expected == "" {
		return sqlerr.New(pgerrcode.InvalidPassword, "password authentication failed for user %q", user)
	}
	c.send(&pgproto3.AuthenticationSASLFinal{Data: []byte(signature)})
	c.send(&pgproto3.AuthenticationOk{})
	return nil
}

func (c *conn) newConversation(login, expected string) (conversation *scram.ServerConversation, mechanisms []string) {
	// The name inside the exchange is ignored, as in PostgreSQL. NewServer never fails.
	server, _ := scram.SHA256.NewServer(func(string) (scram.StoredCredentials, error) {
		return c.server.keys.credentials(login, expected), nil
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
	// saltSecret may be shared with other servers. secret is this one's alone.
	saltSecret, secret string
	derived            *otter.Cache[[sha256.Size]byte, scram.StoredCredentials]
}

func newKeyring(saltSecret string) *keyring {
	return &keyring{
		cmp.Or(saltSecret, rand.Text()), rand.Text(),
		otter.Must(&otter.Options[[sha256.Size]byte, scram.StoredCredentials]{MaximumSize: maxCachedKeys}),
	}
}

func (k *keyring) credentials(login, expected string) scram.StoredCredentials {
	if stored, ok := password.ReadVerifier(expected); ok {
		return stored
	}
	expected = cmp.Or(expected, k.secret)
	// The salt depends on the login alone, so it is as steady for an unknown user as for a known one.
	salt := sha256.Sum256([]byte(k.saltSecret + login))
	id := sha256.Sum256(append(salt[:], expected...))
	stored, ok := k.derived.GetIfPresent(id)
	if !ok {
		stored = password.Derive(expected, scram.KeyFactors{Salt: string(salt[:password.SaltBytes]), Iters: password.Iterations})
		k.derived.Set(id, stored)
	}
	return stored
}
