// Package bench times Portico against PostgreSQL, through real clients.
package bench

import (
	"testing"

	"portico/internal/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }
