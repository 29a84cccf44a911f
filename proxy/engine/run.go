package engine

import (
	"context"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/catalog"
	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/bind"
	"portico/rewrite/dialect"
	"portico/rewrite/fold"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

// run is one execution of a statement, and its rows.
type run struct {
	engine   *Engine
	ctx      context.Context
	caller   Caller
	tx       *Transaction
	prepared *Prepared
	args     []any
	formats  []int16
	system   system
	folder   fold.Folder
	// failure is the first error in finding a parameter's value.
	failure error

	// plan is the variant of the prepared statement that fits the tables and the parameters.
	plan *compiled
	rows drivers.Rows
	// committed is set once the statement may no longer be started again.
	committed bool
}

// Run starts p with a value for each of p.Params. tx is nil at READ COMMITTED. While rows of a statement for
// which p.UsesWarehouse() are open, they hold a pooled connection, and tx can run no other such statement.
func (e *Engine) Run(ctx context.Context, c *Caller, tx *Transaction, p *Prepared, args []any, formats []int16) (drivers.Rows, error) {
	p, err := e.Refresh(c, p)
	if err != nil {
		return nil, err
	}
	r := e.newRun(ctx, c, p, args)
	r.tx, r.formats = tx, formats
	if err = r.start(time.Now().Add(-shapeLifetime)); err != nil {
		if w := p.compiled.warehouse; w != nil && w.retired.Load() && ctx.Err() == nil { // its pool closed under the statement
			return e.Run(ctx, c, tx, p, args, formats)
		}
		err = r.recover(err)
	}
	if err != nil {
		return nil, err
	}
	e.usage.count(p.compiled.Metrics)
	return r, nil
}

func (e *Engine) newRun(ctx context.Context, c *Caller, p *Prepared, args []any) *run {
	r := &run{engine: e, ctx: ctx, caller: *c, prepared: p, args: args}
	r.folder = fold.Folder{Env: &r.system.init(p.compiled.scope.version, c, p.compiled.view).env, Param: r.param}
	return r
}

func (r *run) param(param *plan.Param) any {
	session := r.caller.Session
	switch param.Source {
	case plan.ClientArgument:
		return r.args[param.N]
	case plan.LiftedLiteral:
		return r.prepared.lifted[param.N]
	case plan.TransactionTime:
		return value.FromTime(r.caller.Env.Now())
	case plan.StatementTime:
		return value.FromTime(session.StatementTime())
	case plan.UserName:
		return r.caller.User
	case plan.ProcessID:
		return int64(session.ProcessID())
	}
	text, err := session.Setting(param.Name)
	if err != nil && param.MissingOK {
		return nil
	}
	if r.failure == nil {
		r.failure = err
	}
	return text
}

// start runs the statement on tables whose columns were read after the given moment.
func (r *run) start(since time.Time) (err error) {
	if r.plan = r.prepared.compiled; r.plan.warehouse == nil {
		r.rows, err = r.engine.local.query(r)
		return err
	}
	if err := r.adapt(since); err != nil {
		return err
	}
	if err := r.plan.Plan.Admit(r.folder.Env); err != nil {
		return err
	}
	request, err := r.request()
	if err != nil {
		return err
	}
	querier, err := r.tx.querier(r.ctx, r.plan)
	if err != nil {
		return err
	}
	r.rows, err = querier.Query(r.ctx, request)
	return r.distrust(err)
}

// adapt picks the plan that fits what the tables hold and the values of the parameters.
func (r *run) adapt(since time.Time) error {
	original := r.prepared.compiled
	if original.warehouse.failure != nil {
		return original.warehouse.failure
	}
	if reshaped := original.reshaped.Load(); reshaped != nil {
		r.plan = reshaped
	}
	changed, err := r.tablesChanged(since)
	if err != nil {
		return err
	}
	if changed {
		if err := r.recompile(original.scope.version.lastShape, false); err != nil {
			return err
		}
		original.reshaped.Store(r.plan)
	}
	if !slices.ContainsFunc(r.plan.Plan.Assumptions, func(a secure.Assumption) bool { return !a.Holds(&r.folder) }) {
		return nil
	}
	assuming := r.plan
	if cautious := assuming.cautious.Load(); cautious != nil {
		r.plan = cautious
	} else if err = r.recompile(assuming.shapeOf, true); err == nil {
		assuming.cautious.Store(r.plan)
	}
	return err
}

func (r *run) recompile(shape shapes, cautious bool) error {
	result, err := r.engine.compile(&r.caller, r.plan.scope, r.plan.source, shape, cautious)
	if err == nil {
		r.plan = result
	}
	return err
}

func (c *compiled) shapeOf(mapping *catalog.Mapping) *physical.Shape {
	return c.Plan.Reads[slices.IndexFunc(c.Plan.Reads, func(read secure.Read) bool { return read.Mapping == mapping })].Shape
}

func (r *run) tablesChanged(since time.Time) (changed bool, err error) {
	for _, read := range r.plan.Plan.Reads {
		var shape *physical.Shape
		if w := r.plan.warehouse; r.tx != nil && r.tx.snapshot != nil && r.tx.warehouse == w {
			shape, err = w.shapeIn(r.ctx, r.tx.snapshot, read.Mapping.Table, since)
		} else {
			shape, err = w.shape(r.ctx, read.Mapping.Table, since)
		}
		if err != nil {
			return false, err
		}
		changed = changed || shape != read.Shape
	}
	return changed, nil
}

// request prints the plan for its warehouse, or for DuckDB if it has none.
func (r *run) request() (*drivers.Request, error) {
	statement := r.plan.postgres
	if statement == nil {
		var err error
		if statement, err = dialect.DuckDB(r.plan.Plan, &r.folder); err != nil {
			return nil, err
		}
	}
	request := &drivers.Request{
		SQL: statement.SQL, Calls: statement.Calls, Args: make([]any, len(statement.Params)), ArgTypes: r.plan.argTypes,
		Columns: r.plan.columns, Formats: r.formats, Env: r.folder.Env,
	}
	for i, param := range statement.Params {
		request.Args[i] = r.param(param)
	}
	return request, r.failure
}

// recover starts the statement again, once, if it failed because a table had changed. Such an error
// must not reach the client: a cast that was thought to be safe may have failed on a hidden row.
func (r *run) recover(err error) error {
	code := drivers.Code(err)
	suspect := pgerrcode.IsDataException(code) || strings.HasPrefix(code, "42") || code == pgerrcode.FeatureNotSupported
	if !suspect || len(r.plan.Plan.Reads) == 0 || r.plan.warehouse.failure != nil {
		return r.forClient(err)
	}
	r.Close()
	now := time.Now()
	switch changed, readErr := r.tablesChanged(now); {
	case readErr != nil || !changed:
	case r.committed:
		err = sqlerr.New(pgerrcode.SerializationFailure, "a table's columns changed in the warehouse").WithHint("Run the statement again.")
	default:
		err = r.start(now)
	}
	r.committed = true
	return r.forClient(err)
}

func (r *run) Next() ([]byte, error) {
	row, err := r.rows.Next()
	if err == nil || err == io.EOF { //nolint:errorlint // Rows returns io.EOF itself
		r.committed = true
		return row, err
	}
	if err = r.recover(r.distrust(err)); err != nil {
		return nil, err
	}
	return r.Next()
}

func (r *run) Close() {
	if r.rows != nil {
		r.rows.Close()
	}
}

// Evaluate computes the arguments of an EXECUTE, as the given types.
func (e *Engine) Evaluate(ctx context.Context, c *Caller, exprs []*pg.Node, as []*types.Type) ([]any, error) {
	result, err := e.prepare(c, e.scope(c), func(env bind.Env) (*bind.Query, error) { return bind.Arguments(exprs, as, env) })
	if err != nil {
		return nil, err
	}
	if len(result.Plan.Reads) > 0 {
		return nil, sqlerr.Unsupported("a subquery in an EXECUTE parameter")
	}
	formats := make([]int16, len(as)) // binary where there is one, since a float's text may be rounded
	for i, t := range as {
		if !value.IsOpaque(t) {
			formats[i] = 1
		}
	}
	rows, err := e.Run(ctx, c, nil, result.prepared(nil), nil, formats)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	row, err := rows.Next()
	values, env := make([]any, len(as)), e.Env(c)
	if err != nil {
		return nil, err
	}
	for i, cell := range drivers.Cells(row, nil) {
		switch {
		case cell == nil || err != nil:
		case formats[i] == 1:
			values[i], err = value.ParseBinary(as[i], slices.Clone(cell), env)
		default:
			values[i], err = value.Parse(as[i], string(cell), env)
		}
	}
	return values, err
}
