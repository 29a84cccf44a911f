package plan

import (
	"slices"
	"testing"

	"portico/catalog"
	"portico/internal/types"
)

var (
	dataset = &catalog.Dataset{}
	fields  = []*catalog.Column{{Name: "a", Type: types.Int4.Plain()}, {Name: "b", Type: types.Int4.Plain()}, {Name: "c", Type: types.Int4.Plain()}}
)

func apply(signature string, args ...Expr) *Call {
	return &Call{Typed: Of(types.Int4), Func: types.FunctionBySignature(signature), Args: args}
}

// selectOf is SELECT a, b FROM dataset.
func selectOf() (*Select, *Scan) {
	scan := NewScan(dataset, fields, false)
	return &Select{From: scan, Outputs: []Output{NewOutput("a", scan.Cols[0]), NewOutput("b", scan.Cols[1])}}, scan
}

func TestPruneKeepsWhatDecidesTheRows(t *testing.T) {
	for name, c := range map[string]struct {
		change func(*Select, *Scan)
		read   []string
	}{
		"plain":    {func(*Select, *Scan) {}, []string{"a"}},
		"filter":   {func(q *Select, s *Scan) { q.Where = Test(IsNull, s.Cols[2]) }, []string{"a", "c"}},
		"distinct": {func(q *Select, _ *Scan) { q.Distinct = true }, []string{"a", "b"}},
		"order":    {func(q *Select, _ *Scan) { q.OrderBy = []SortKey{{Expr: q.Outputs[1].Column}} }, []string{"a", "b"}},
		"set": {func(q *Select, s *Scan) {
			q.Outputs[1].Expr = apply("generate_series(int4,int4)", s.Cols[2], s.Cols[2])
		}, []string{"a", "c"}},
	} {
		inner, scan := selectOf()
		c.change(inner, scan)
		Prune(&Select{From: inner, Outputs: []Output{NewOutput("a", inner.Outputs[0].Column)}})
		var read []string
		for _, field := range scan.Fields {
			read = append(read, field.Name)
		}
		if !slices.Equal(read, c.read) {
			t.Errorf("%s reads %v", name, read)
		}
	}
}

func TestCloneSharesOnlyOuterColumns(t *testing.T) {
	outer := NewColumn("outer", types.Int4.Plain())
	query, scan := selectOf()
	query.Where = Test(Same, scan.Cols[2], outer)
	original := &Subquery{Typed: Of(types.Bool), Kind: ExistsSubquery, Query: query}
	clone := Clone(original).(*Subquery)
	if !Equal(original, clone) {
		t.Fatal("the clone differs")
	}
	args := clone.Query.Where.(*Form).Args
	if args[0] == Expr(scan.Cols[2]) || args[0] != Expr(clone.Query.From.Columns()[2]) || args[1] != Expr(outer) {
		t.Errorf("the clone reads %v", args)
	}
	if args[0] = clone.Query.From.Columns()[1]; Equal(original, clone) {
		t.Error("a change to the clone went unseen, or reached the original")
	}
}
