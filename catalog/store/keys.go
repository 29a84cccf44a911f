package store

import (
	"context"
	"crypto/aes"
	"crypto/cipher"
	"crypto/rand"
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"
)

// The environment variables that hold the store's key, and the one to rotate to.
const (
	KeyVariable    = "ENCRYPTION_KEY"
	NewKeyVariable = "NEW_ENCRYPTION_KEY"
)

const keyBytes = 32

// The errors of a store whose secrets cannot be read or written.
var (
	ErrNoKey    = errors.New(KeyVariable + " is not set, and secrets cannot be stored or read without it; for a new store, `portico key generate` makes one")
	ErrWrongKey = errors.New(KeyVariable + " is not the key that the store's secrets are under")
)

// GenerateKey gives a value for ENCRYPTION_KEY.
func GenerateKey() string { return base64.StdEncoding.EncodeToString(randomBytes(keyBytes)) }

func randomBytes(n int) []byte {
	data := make([]byte, n)
	_, _ = rand.Read(data) // never fails
	return data
}

// key is for AES-256-GCM.
type key []byte

func (k key) aead() cipher.AEAD {
	block, _ := aes.NewCipher(k) // fails only for another length
	aead, _ := cipher.NewGCMWithRandomNonce(block)
	return aead
}

// seal gives text that opens only with the same binding, so that it cannot be moved to another row.
func (k key) seal(plain []byte, binding ...string) string {
	return base64.StdEncoding.EncodeToString(k.aead().Seal(nil, nil, plain, []byte(strings.Join(binding, "\x00"))))
}

func (k key) open(sealed string, binding ...string) ([]byte, error) {
	data, err := base64.StdEncoding.DecodeString(sealed)
	if err != nil {
		return nil, err
	}
	return k.aead().Open(nil, nil, data, []byte(strings.Join(binding, "\x00")))
}

// keyring is the keys that the operator gave. Any of them may be the store's.
type keyring []key

func parseKeys(variable, list string) (keys keyring, err error) {
	for text := range strings.FieldsSeq(strings.ReplaceAll(list, ",", " ")) {
		k, err := hex.DecodeString(text)
		if err != nil {
			k, err = base64.RawStdEncoding.DecodeString(strings.NewReplacer("-", "+", "_", "/", "=", "").Replace(text))
		}
		if err != nil || len(k) != keyBytes {
			return nil, fmt.Errorf("%s must be %d bytes in base64 or hex; `portico key generate` makes such a key", variable, keyBytes)
		}
		keys = append(keys, k)
	}
	return keys, nil
}

// dataKey seals one workspace's secrets. It is stored wrapped in the operator's key, after its id and a colon.
type dataKey struct {
	key
	id string
}

func newDataKey() dataKey { return dataKey{randomBytes(keyBytes), rand.Text()} }

func (d dataKey) wrap(outer key, workspace string) string {
	return d.id + ":" + outer.seal(d.key, workspace, d.id)
}

// unwrap also says which of the keys did it.
func (keys keyring) unwrap(workspace, wrapped string) (dataKey, key, error) {
	if len(keys) == 0 {
		return dataKey{}, nil, ErrNoKey
	}
	id, sealed, _ := strings.Cut(wrapped, ":")
	for _, outer := range keys {
		if inner, err := outer.open(sealed, workspace, id); err == nil && len(inner) == keyBytes {
			return dataKey{inner, id}, outer, nil
		}
	}
	return dataKey{}, nil, ErrWrongKey
}

func (s *Store) dataKey(workspace, wrapped string) (dataKey, error) {
	id, _, _ := strings.Cut(wrapped, ":")
	if known, ok := s.dataKeys.Load([2]string{workspace, id}); ok {
		return known.(dataKey), nil
	}
	d, _, err := s.keys.unwrap(workspace, wrapped)
	if err == nil {
		s.dataKeys.Store([2]string{workspace, id}, d)
	}
	return d, err
}

type wrappedKey struct{ workspace, wrapped string }

func wrappedKeys(ctx context.Context, tx session) ([]wrappedKey, error) {
	return collect(ctx, tx, func(w *wrappedKey) []any { return []any{&w.workspace, &w.wrapped} },
		`SELECT workspace, data_key FROM portico_workspaces WHERE data_key <> '' ORDER BY 1`)
}

// outerKey is the one to wrap a new data key in: that of the other workspaces, so that a store never has two.
func (s *Store) outerKey(ctx context.Context, tx session) (key, error) {
	outer, err := s.keyInUse(ctx, tx)
	switch {
	case outer != nil || err != nil:
		return outer, err
	case len(s.keys) == 0:
		return nil, ErrNoKey
	}
	return s.keys[0], nil
}

// keyInUse is nil while the store has no secret.
func (s *Store) keyInUse(ctx context.Context, tx session) (outer key, err error) {
	all, err := wrappedKeys(ctx, tx)
	for i := 0; i < len(all) && outer == nil; i++ { // one may be damaged
		_, outer, err = s.keys.unwrap(all[i].workspace, all[i].wrapped)
	}
	return outer, err
}

// CheckKey fails if the store has secrets, and ENCRYPTION_KEY is not their key.
func (s *Store) CheckKey(ctx context.Context) error {
	_, err := s.keyInUse(ctx, s.session)
	return err
}

// RotateKey puts every version of every workspace under a new key, all at once, and counts the workspaces.
// With reencrypt it replaces their data keys too, which servers can read only if they have the new key.
func (s *Store) RotateKey(ctx context.Context, newKey string, reencrypt bool) (workspaces int, err error) {
	next, err := parseKeys(NewKeyVariable, newKey)
	if err != nil {
		return 0, err
	}
	if len(next) != 1 {
		return 0, fmt.Errorf("set %s to one key; `portico key generate` makes one", NewKeyVariable)
	}
	err = s.writing(ctx, func(tx session) error {
		all, err := wrappedKeys(ctx, tx)
		if err != nil {
			return err
		}
		for _, w := range all {
			d, _, err := s.keys.unwrap(w.workspace, w.wrapped)
			if err == nil && reencrypt {
				d, err = reseal(ctx, tx, w.workspace, d)
			}
			if err == nil {
				err = saveDataKey(ctx, tx, w.workspace, d.wrap(next[0], w.workspace))
			}
			if err != nil {
				return err
			}
		}
		workspaces = len(all)
		return nil
	})
	return workspaces, err
}

func saveDataKey(ctx context.Context, tx session, workspace, wrapped string) error {
	return tx.exec(ctx, `UPDATE portico_workspaces SET data_key = $1 WHERE workspace = $2`, wrapped, workspace)
}

// reseal moves the secrets of all a workspace's versions to a new data key.
func reseal(ctx context.Context, tx session, workspace string, old dataKey) (dataKey, error) {
	type row struct {
		object
		version int64
	}
	next := newDataKey()
	rows, err := collect(ctx, tx, func(r *row) []any { return []any{&r.Kind, &r.Name, &r.version, &r.sealed} },
		`SELECT kind, name, version, secrets FROM portico_objects WHERE workspace = $1 AND secrets <> ''`, workspace)
	if err != nil {
		return next, err
	}
	for _, r := range rows {
		if err := r.unseal(old, workspace); err != nil {
			return next, err
		}
		err := tx.exec(ctx, `UPDATE portico_objects SET secrets = $1 WHERE workspace = $2 AND kind = $3 AND name = $4 AND version = $5`,
			r.seal(next, workspace), workspace, r.Kind, r.Name, r.version)
		if err != nil {
			return next, err
		}
	}
	return next, nil
}
