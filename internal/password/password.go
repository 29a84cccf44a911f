// Package password makes and reads SCRAM-SHA-256 verifiers, in the form in which PostgreSQL stores them.
package password

import (
	"crypto/rand"
	"encoding/base64"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"github.com/xdg-go/scram"
)

// The cost and the salt's length are PostgreSQL's.
const (
	Iterations = 4096
	SaltBytes  = 16
)

const prefix = "SCRAM-SHA-256$"

// Derive is slow by design.
func Derive(password string, factors scram.KeyFactors) scram.StoredCredentials {
	client, err := scram.SHA256.NewClient("", password, "")
	if err != nil { // clients send a password that SASLprep refuses as it is
		client, _ = scram.SHA256.NewClientUnprepped("", password, "")
	}
	stored, _ := client.GetStoredCredentialsWithError(factors) // a failure leaves no keys, which no proof matches
	return stored
}

// NewVerifier has a random salt.
func NewVerifier(password string) string {
	salt, encode := make([]byte, SaltBytes), base64.StdEncoding.EncodeToString
	_, _ = rand.Read(salt) // never fails
	stored := Derive(password, scram.KeyFactors{Salt: string(salt), Iters: Iterations})
	return fmt.Sprintf("%s%d:%s$%s:%s", prefix, Iterations, encode(salt), encode(stored.StoredKey), encode(stored.ServerKey))
}

// LooksLikeVerifier reports whether text is meant as a verifier, whole or not.
func LooksLikeVerifier(text string) bool { return strings.HasPrefix(text, prefix) }

var verifierForm = regexp.MustCompile(`^SCRAM-SHA-256\$(\d+):([^$:]+)\$([^$:]+):([^$:]+)$`)

// ReadVerifier fails for a plain password.
func ReadVerifier(text string) (scram.StoredCredentials, bool) {
	parts := verifierForm.FindStringSubmatch(text)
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
