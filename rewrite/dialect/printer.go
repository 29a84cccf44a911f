package dialect

import (
	"strconv"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/rewrite/plan"
)

// maxBytes bounds the SQL of one statement, which lowerings that repeat an argument could otherwise double at each level.
const maxBytes = 128 << 20

// printer writes standard SQL. It keeps the first error and goes on with placeholders.
// Relations are t1, t2 and so on, and the columns of each query c1, c2 and so on.
type printer struct {
	style     style
	warehouse string
	err       error
	// skipsRenames leaves out the queries that only rename columns. DuckDB needs them: they keep it from
	// trying a condition that can fail ahead of the others, or on the far side of a join.
	skipsRenames bool

	root    *plan.Select
	aliases int
	names   map[*plan.Column]reference
	ctes    map[*plan.CTE]string
	// reads counts the references to the columns of each FROM clause that is open, outermost first.
	reads []int
}

// reference is how a column is read, and the FROM clause that brings it into scope.
type reference struct {
	sql   string
	level int
	// expr, if it is set, is computed in place of reading the column.
	expr plan.Expr
}

func newPrinter(warehouse string, style style) printer {
	return printer{style: style, warehouse: warehouse, names: make(map[*plan.Column]reference, 64), ctes: map[*plan.CTE]string{}}
}

func (p *printer) print(root *plan.Select) (string, error) {
	p.root = root
	sql := p.query(root, nil)
	return sql, p.err
}

func (p *printer) fail(err error) string {
	if p.err == nil {
		p.err = err
	}
	return "NULL"
}

func (p *printer) refuse(format string, args ...any) string {
	err := sqlerr.Unsupported(format, args...)
	err.Message += " on " + p.warehouse
	return p.fail(err)
}

func (p *printer) bounded(sql string) string {
	if len(sql) > maxBytes {
		return p.fail(sqlerr.New(pgerrcode.StatementTooComplex, "statement expands to more than %d MiB of SQL", maxBytes>>20))
	}
	return sql
}

func (p *printer) alias(prefix string) string {
	p.aliases++
	return prefix + strconv.Itoa(p.aliases)
}

func columnName(i int) string { return "c" + strconv.Itoa(i+1) }

func columnNames(n int) string {
	names := make([]string, n)
	for i := range names {
		names[i] = columnName(i)
	}
	return commas(names)
}

func (p *printer) define(column *plan.Column, sql string) {
	p.names[column] = reference{sql: sql, level: len(p.reads) - 1}
}

func (p *printer) column(column *plan.Column) string {
	ref, ok := p.names[column]
	if ref.expr != nil {
		return p.style.expr(ref.expr)
	}
	if !ok || ref.level >= len(p.reads) {
		return p.fail(sqlerr.New(pgerrcode.InternalError, "column %q is out of scope", column.Name))
	}
	p.reads[ref.level]++
	return ref.sql
}

// open starts a query's scope, which lasts until the function that it returns is called.
func (p *printer) open() (end func()) {
	p.reads = append(p.reads, 0)
	return func() { p.reads = p.reads[:len(p.reads)-1] }
}
