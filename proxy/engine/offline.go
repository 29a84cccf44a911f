package engine

import (
	"context"
	"log/slog"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/internal/sqlerr"
	"portico/internal/value"
	"portico/proxy/pgcatalog"
	"portico/rewrite/parse"
)

// WarehouseSQL compiles a query as a user, for tables that are as declared. It contacts no warehouse.
func WarehouseSQL(workspace *catalog.Workspace, user, deployment, sql string) (string, error) {
	if view := workspace.View(user); view == nil {
		return "", sqlerr.New(pgerrcode.UndefinedObject, "user %q does not exist", user)
	} else if view.Deployment(deployment) == nil {
		return "", sqlerr.New(pgerrcode.InvalidCatalogName, "user %q is not granted that deployment", user)
	}
	statements, err := parse.Statements(sql)
	if err != nil {
		return "", err
	}
	if len(statements) != 1 || statements[0].Node.GetSelectStmt() == nil {
		return "", sqlerr.Unsupported("compiling anything but one query")
	}
	e := New(workspace, slog.New(slog.DiscardHandler))
	defer e.Close()
	c := &Caller{User: user, Deployment: deployment, SearchPath: []string{catalog.ModelSchema, catalog.DatasetSchema}, Env: value.Standard, Session: noSession(workspace.Name)}
	p, err := e.Prepare(c, statements[0], nil)
	if err != nil {
		return "", err
	}
	if len(p.Params) > 0 && p.compiled.postgres == nil {
		return "", sqlerr.Unsupported("compiling parameters for DuckDB, whose SQL holds their values,")
	}
	r := e.newRun(context.Background(), c, p, make([]any, len(p.Params)))
	r.plan = p.compiled
	request, err := r.request()
	if err != nil {
		return "", err
	}
	return request.SQL, nil
}

// noSession stands for a connection to the database that it names.
type noSession string

func (s noSession) Database() string { return string(s) }

func (noSession) ProcessID() int32 { return 0 }

func (noSession) StatementTime() time.Time { return time.Now() }

func (noSession) Reset(string) string { return "" }

func (noSession) Peers() []pgcatalog.Activity { return nil }

func (noSession) Signal(int32, bool) bool { return false }

func (noSession) Statements() []pgcatalog.Statement { return nil }

func (noSession) Cursors() []pgcatalog.Cursor { return nil }

func (noSession) Setting(name string) (string, error) {
	return "", sqlerr.Unsupported("reading setting %q outside a session", name)
}

func (s noSession) SetSetting(name, _ string, _ bool) (string, error) { return s.Setting(name) }
