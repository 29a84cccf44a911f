package engine

import (
	"io"

	"portico/catalog"
	"portico/drivers"
	"portico/drivers/duckdb"
	"portico/internal/value"
	"portico/rewrite/bind"
)

// local answers the statements that need no warehouse, in Go or on a private DuckDB.
type local struct {
	database *duckdb.Warehouse
	failure  error
}

func newLocal() *local {
	database, err := duckdb.Open(duckdb.Options{Sealed: true})
	return &local{database, err}
}

func (l *local) close() {
	if l.failure == nil {
		l.database.Close()
	}
}

func (l *local) system() bind.System { return nil }

// env is the caller's Env with the names of reg* types.
func (l *local) env(c *Caller, _ *catalog.View) *value.Env { return c.Env }

// Env is the caller's Env with the names of reg* types, for reading parameters.
func (e *Engine) Env(c *Caller) *value.Env { return e.local.env(c, e.Workspace().View(c.User)) }

func (l *local) query(r *run) (drivers.Rows, error) {
	if values, ok := constantRow(r.plan.Plan.Root(), &r.folder); ok && r.failure == nil {
		row, err := drivers.AppendRow(nil, r.plan.columns, r.formats, values, r.folder.Env)
		return &heldRows{[][]byte{row}}, err
	}
	request, err := r.request(nil)
	if err != nil {
		return nil, err
	}
	if l.failure != nil {
		return nil, l.failure
	}
	return l.database.Query(r.ctx, request)
}

// heldRows is a result that is in memory.
type heldRows struct {
	rows [][]byte
}

func (h *heldRows) Next() ([]byte, error) {
	if len(h.rows) == 0 {
		return nil, io.EOF
	}
	row := h.rows[0]
	h.rows = h.rows[1:]
	return row, nil
}

func (h *heldRows) Close() {}
