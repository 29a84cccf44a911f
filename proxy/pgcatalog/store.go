package pgcatalog

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/drivers/duckdb"
	"portico/internal/physical"
	"portico/internal/sqlerr"
	"portico/rewrite/dialect"
	"portico/rewrite/plan"
	"portico/rewrite/secure"
)

// MaxResultBytes bounds the result of one statement, which is held whole.
const MaxResultBytes = 256 << 20

// tuning suits short statements: handing work to other threads would take longer than doing it.
const tuning = "SET GLOBAL threads = 1"

// skippedOptimizers help only with large tables, or with constructs that are rare here.
var skippedOptimizers = strings.Fields(`aggregate_function_rewriter aggregate_reuse column_lifetime common_aggregate common_subexpressions
	common_subplan compressed_materialization cte_filter_pusher distinct_aggregate_rewrite duplicate_groups filter_pullup join_elimination
	late_materialization partitioned_execution projection_pullup redundant_order_keys regex_range remote_pushdown row_group_pruner
	sampling_pushdown top_n_window_elimination unnest_rewriter window_rewriter window_self_join`)

// store is the private database. Each table is loaded when a statement first reads it.
type store struct {
	database *duckdb.Warehouse
	// statements counts those that are running. The Catalog's lock guards it.
	statements int

	loading sync.Mutex
	loaded  sync.Map // of physical.Table
}

func openStore() (*store, error) {
	database, err := duckdb.Open(duckdb.Options{Sealed: true, Init: []duckdb.Script{{Name: "tuning", SQL: tuning}}, SkippedOptimizers: skippedOptimizers})
	if err != nil {
		return nil, err
	}
	return &store{database: database}, nil
}

func (s *store) query(ctx context.Context, x func() *index, root *plan.Select, request *drivers.Request) (_ drivers.Rows, err error) {
	plan.Visitor{Relation: func(r plan.Relation) {
		if table, ok := r.(*plan.Table); ok && err == nil {
			err = s.require(ctx, x(), table.Name)
		}
	}}.Walk(root)
	if err != nil {
		return nil, err
	}
	rows, err := s.database.Query(ctx, request)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	held := &drivers.Held{}
	for size := 0; size <= MaxResultBytes; {
		row, err := rows.Next()
		if errors.Is(err, io.EOF) {
			return held, nil
		} else if err != nil {
			return nil, err
		}
		held.Add(row)
		size += len(row)
	}
	return nil, sqlerr.New(pgerrcode.ProgramLimitExceeded, "the result of a statement on the system catalog can be at most %d MiB", MaxResultBytes>>20)
}

// require loads a table unless that has been done. A load serves everyone, so one client cannot cancel it.
func (s *store) require(ctx context.Context, x *index, name physical.Table) error {
	if _, ok := s.loaded.Load(name); ok {
		return nil
	}
	s.loading.Lock()
	defer s.loading.Unlock()
	if _, ok := s.loaded.Load(name); ok {
		return nil
	}
	for relation, source := range sources() {
		if relation.Name == name.Name && secure.StoredSchema(relation.Schema) == name.Schema {
			if err := s.load(context.WithoutCancel(ctx), x, name, source); err != nil {
				return err
			}
		}
	}
	s.loaded.Store(name, true)
	return nil
}

func (s *store) load(ctx context.Context, x *index, name physical.Table, source *source) error {
	var columns []string
	for _, column := range source.stored() {
		columns = append(columns, fmt.Sprintf("%q %s", column.Name, dialect.DuckDBType(column.Type)))
	}
	create := fmt.Sprintf("CREATE SCHEMA IF NOT EXISTS %[1]s; CREATE OR REPLACE TABLE %[1]s.%[2]q (%[3]s)", name.Schema, name.Name, strings.Join(columns, ", "))
	if err := s.database.Exec(ctx, create); err != nil {
		return err
	}
	return s.database.Append(ctx, name, func(yield func([]any) bool) {
		var row []any
		wanted := true
		source.shared(x, func(class int, values ...any) {
			row = append(row[:0], int64(class))
			for _, v := range values {
				row = append(row, Cell(v))
			}
			wanted = wanted && yield(row)
		})
	})
}
