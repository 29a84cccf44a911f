package engine

import (
	"time"

	"portico/internal/sqlerr"
)

// expiry is the moment after which the current version may have been revoked without the engine's knowing.
type expiry struct {
	at    time.Time
	cause *sqlerr.Error
}

// TrustUntil makes statements fail with cause from the given moment on, until it is called again.
func (e *Engine) TrustUntil(moment time.Time, cause *sqlerr.Error) {
	e.expiry.Store(&expiry{moment, cause})
}

// Expired is why statements are refused, or nil.
func (e *Engine) Expired() error {
	if x := e.expiry.Load(); x != nil && time.Until(x.at) < 0 {
		return x.cause
	}
	return nil
}
