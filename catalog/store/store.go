// Package store keeps workspaces and their versions in SQLite or PostgreSQL, with one schema and one set of queries.
//
// A version is a set of objects: each declaration of a project, and each CML file and init script.
// Versions never change. Every edit goes through one function, which checks the result and commits it whole.
package store

import (
	"cmp"
	"context"
	"database/sql"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/stdlib"
	_ "github.com/mattn/go-sqlite3" // registers the driver
	"github.com/pressly/goose/v3"

	"portico/config"
)

const (
	// Folder is where a project's folder keeps its store.
	Folder = ".portico"
	// Memory is the location of a store that lasts until it is closed.
	Memory = "sqlite::memory:"

	maxConnections = 8
	connectTimeout = 10 * time.Second
)

// ErrNoStore is why a store that does not exist cannot be opened.
var ErrNoStore = errors.New("there is no store")

// Options say how to open a store. A store that only keeps validation results and usage needs only Create.
type Options struct {
	// Create makes the store's file or tables if there are none yet.
	Create bool
	// Keys is the value of ENCRYPTION_KEY, which may be empty while no secret is needed.
	Keys string
	// Check decides whether a version is fit to publish.
	Check func(*config.Project) error
}

// Store is safe for concurrent use, also by several processes.
type Store struct {
	session
	db    *sql.DB
	check func(*config.Project) error
	keys  keyring
	// dataKeys are those that were unwrapped, by their ids. They let a running server outlive a rotation.
	dataKeys sync.Map
}

// Open connects to a store and brings its schema up to date.
// The location is a postgres:// URL, sqlite:FILE, or a project's folder.
func Open(ctx context.Context, location string, options Options) (*Store, error) {
	keys, err := parseKeys(KeyVariable, options.Keys)
	if err != nil {
		return nil, err
	}
	db, dialect, err := connect(location, options.Create)
	if err != nil {
		return nil, err
	}
	s := &Store{session: session{db, dialect == goose.DialectSQLite3}, db: db, check: options.Check, keys: keys}
	if err := s.migrate(ctx, dialect, options.Create); err != nil {
		db.Close()
		return nil, fmt.Errorf("open the store: %w", err)
	}
	return s, nil
}

// Close waits for the calls under way.
func (s *Store) Close() { _ = s.db.Close() }

func connect(location string, create bool) (db *sql.DB, dialect goose.Dialect, err error) {
	switch file, isFile := strings.CutPrefix(location, "sqlite:"); {
	case location == Memory:
		if db, err = sql.Open("sqlite3", file); err == nil {
			db.SetMaxOpenConns(1) // each connection would have a database of its own
		}
		return db, goose.DialectSQLite3, err
	case isFile:
		db, err = openSQLite(strings.TrimPrefix(file, "//"), create)
	case strings.HasPrefix(location, "postgres://") || strings.HasPrefix(location, "postgresql://"):
		db, err = openPostgres(location)
		return db, goose.DialectPostgres, err
	default:
		db, err = openFolder(location, create)
	}
	return db, goose.DialectSQLite3, err
}

func openPostgres(location string) (*sql.DB, error) {
	settings, err := pgx.ParseConfig(location)
	if err != nil { // its text can hold the password
		return nil, errors.New("the store's URL is malformed; its form is postgres://user:password@host:port/database, " +
			"with special characters percent-encoded")
	}
	if settings.ConnectTimeout == 0 {
		settings.ConnectTimeout = connectTimeout
	}
	db := pooled(stdlib.OpenDB(*settings))
	db.SetConnMaxIdleTime(connectTimeout) // after an outage, each stale connection costs a timeout
	return db, nil
}

func openFolder(dir string, create bool) (*sql.DB, error) {
	if info, err := os.Stat(dir); err != nil || !info.IsDir() { // not shown, as it may be a mistyped URL
		return nil, errors.New("a store is a postgres:// URL, sqlite:FILE, or a folder that exists")
	}
	dir = filepath.Join(dir, Folder)
	if ignore := filepath.Join(dir, ".gitignore"); create && !hasContent(ignore) {
		if err := cmp.Or(os.MkdirAll(dir, 0o700), os.WriteFile(ignore, []byte("*\n"), 0o644)); err != nil {
			return nil, err
		}
	}
	return openSQLite(filepath.Join(dir, "store.db"), create)
}

func hasContent(file string) bool {
	info, err := os.Stat(file)
	return err == nil && info.Size() > 0
}

func openSQLite(file string, create bool) (*sql.DB, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	// Only a new file is opened here: closing a descriptor would drop this process's locks on one in use.
	if _, err := os.Stat(file); errors.Is(err, fs.ErrNotExist) {
		if !create {
			return nil, fmt.Errorf("%w at %s; make one with `portico apply`, or name one with --store", ErrNoStore, file)
		}
		private, err := os.OpenFile(file, os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			return nil, err
		}
		private.Close()
	}
	name := url.URL{
		Scheme: "file", Path: filepath.ToSlash(file),
		RawQuery: "mode=rw&_journal_mode=WAL&_synchronous=FULL&_secure_delete=on&_busy_timeout=30000",
	}
	db, err := sql.Open("sqlite3", name.String())
	if err != nil {
		return nil, err
	}
	return pooled(db), nil
}

func pooled(db *sql.DB) *sql.DB {
	db.SetMaxOpenConns(maxConnections)
	db.SetMaxIdleConns(maxConnections)
	return db
}

//go:embed migrations/*.sql
var migrations embed.FS

// migrate tries several times, since it may lose to another process that is doing the same.
func (s *Store) migrate(ctx context.Context, dialect goose.Dialect, create bool) error {
	files, err := fs.Sub(migrations, "migrations")
	if err != nil {
		return err
	}
	provider, err := goose.NewProvider(dialect, s.db, files, goose.WithTableName("portico_schema"), goose.WithDisableGlobalRegistry(true))
	if err != nil {
		return err
	}
	known := int64(len(provider.ListSources()))
	for attempt := range 6 {
		time.Sleep(time.Duration(attempt) * 20 * time.Millisecond)
		if err = s.db.PingContext(ctx); err != nil && !s.sqlite {
			return err
		}
		var found int64
		err = s.row(ctx, `SELECT max(version_id) FROM portico_schema`).Scan(&found) // fails in a new store
		if failure, ok := errors.AsType[*pgconn.PgError](err); ok && failure.Code == pgerrcode.UndefinedTable && !create {
			return fmt.Errorf("%w in that database; make one with `portico apply`", ErrNoStore)
		}
		if found > known {
			return fmt.Errorf("its schema has version %d, and this Portico knows only up to %d; upgrade Portico", found, known)
		}
		if found == known {
			return nil
		}
		if _, err = provider.Up(ctx); err == nil {
			return nil
		}
	}
	return err
}
