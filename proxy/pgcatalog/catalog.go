// Package pgcatalog is pg_catalog and information_schema, and the functions that describe a workspace and a session.
//
// Queries on them go through the one compiler and run on a private DuckDB. It holds one copy of the rows for all
// users, each row marked with who may see it. Rows that depend on the session come from Go as the statement runs.
package pgcatalog

import (
	"context"
	"errors"
	"slices"
	"sync"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/drivers"
	"portico/rewrite/plan"
)

// Catalog serves one version of a workspace. It is safe for concurrent use, and builds nothing until it is asked.
type Catalog struct {
	// Validations are filled in as the version is validated.
	Validations catalog.Validations

	relations func() []*Relation
	index     func() *index
	// served are the schemas in which some relation has Rows.
	served func() []string

	mu sync.Mutex
	// store is nil until a statement needs it, and again when a retired catalog has no statement running.
	store   *store
	retired bool
}

// New describes a workspace, with any further relations.
func New(workspace *catalog.Workspace, further ...func(*catalog.Workspace) []*Relation) *Catalog {
	c := &Catalog{}
	c.relations = sync.OnceValue(func() (all []*Relation) {
		for _, describe := range slices.Concat(describers, further) {
			all = append(all, describe(workspace)...)
		}
		return all
	})
	c.index = sync.OnceValue(func() *index { return newIndex(workspace, c.relations()) })
	c.served = sync.OnceValue(func() (schemas []string) {
		for _, r := range c.relations() {
			if r.Rows != nil && !slices.Contains(schemas, r.Schema) {
				schemas = append(schemas, r.Schema)
			}
		}
		return schemas
	})
	return c
}

// Retire frees the catalog's database, as soon as no statement runs on it.
func (c *Catalog) Retire() {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.retired = true
	c.abandon(c.store)
}

// Query runs a statement that Session.Lower prepared, and reads its whole result. So no function runs after
// it has returned, and an open cursor holds neither a connection nor an old version.
func (c *Catalog) Query(ctx context.Context, root *plan.Select, request *drivers.Request) (drivers.Rows, error) {
	s, err := c.acquire()
	if err != nil {
		return nil, err
	}
	rows, err := s.query(ctx, c.index, root, request)
	failure, _ := errors.AsType[*drivers.Error](err)
	// After a fatal error the driver opens a new database, which has none of the tables.
	c.release(s, failure != nil && failure.Code == pgerrcode.UndefinedTable)
	return rows, err
}

func (c *Catalog) acquire() (_ *store, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.store == nil {
		if c.store, err = openStore(); err != nil {
			return nil, err
		}
	}
	c.store.statements++
	return c.store, nil
}

func (c *Catalog) release(s *store, broken bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if s.statements--; broken || c.retired || s != c.store {
		c.abandon(s)
	}
}

// abandon keeps further statements off a store, and closes it if none is left.
func (c *Catalog) abandon(s *store) {
	if c.store == s {
		c.store = nil
	}
	if s != nil && s.statements == 0 {
		s.database.Close()
	}
}
