package drift

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/catalog"
	"portico/drivers"
	"portico/internal/builtin"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/rewrite/secure"
)

// backgroundScanTimeout bounds a scan that nobody asked for.
const backgroundScanTimeout = 10 * time.Minute

// judgeKeys settles the keys that need no scan now, and lists the others as untested.
func (r *round) judgeKeys(s *subject, mayScan bool) {
	for _, node := range r.nodes[s.Dataset] {
		test := catalog.KeyTest{Node: node.Name, Status: catalog.KeyUntested}
		last, isFresh := r.scans.last(scanOf(s, node))
		switch {
		case s.result.Problem != "":
			test.Detail = s.result.Detail
		case isEnforced(s, node):
			test.Status = catalog.KeyEnforced
		case !mayScan:
			test.Detail = "tables are not being scanned"
		case last.Node != "":
			test = last
		default:
			test.Detail = "its scan has not ended yet"
		}
		if mayScan && !isFresh && s.result.Problem == "" && test.Status != catalog.KeyEnforced {
			s.unscanned = append(s.unscanned, node)
		}
		s.result.Keys = append(s.result.Keys, test)
	}
}

// isEnforced reports whether the node's key is the table's own, with no expression or conversion that could merge two values.
func isEnforced(s *subject, node *catalog.Node) bool {
	var columns []string
	for _, field := range node.Key {
		column, found := secure.FindColumn(s.shape, field.Name)
		converted := slices.ContainsFunc(s.result.TypeMismatches, func(m catalog.TypeMismatch) bool { return m.Column == field.Name })
		if !found || converted || !isPlainColumn(field) || isRounded(column) {
			return false
		}
		columns = append(columns, column.Name)
	}
	return slices.Equal(slices.Sorted(slices.Values(columns)), slices.Sorted(slices.Values(s.shape.Key)))
}

func isPlainColumn(field *catalog.Field) bool {
	sql := field.Dimension.SQL.Text
	return sql == "" || sql == builtin.QuoteIdent(field.Name)
}

// isRounded holds for a moment that may have more digits than PostgreSQL's type.
func isRounded(column physical.Column) bool {
	return column.Nearest.Type != nil && column.Nearest.Category == types.DateTimeCategory
}

func (r *round) scanKeys(ctx context.Context, s *subject) {
	result := *s.result // the earlier one has been reported
	result.Keys = slices.Clone(result.Keys)
	for _, node := range s.unscanned {
		id := scanOf(s, node)
		test, isFresh := r.scans.last(id) // another deployment may share the table
		if !isFresh {
			if test = r.scan(ctx, s, node); ctx.Err() == nil {
				r.scans.keep(id, test)
			}
		}
		result.Keys[slices.Index(r.nodes[s.Dataset], node)] = test
	}
	s.result, s.unscanned = &result, nil
}

const scanSQL = `SELECT count(*) FILTER (WHERE NOT has_null), coalesce(sum(n) FILTER (WHERE has_null), 0)
FROM (SELECT count(*) AS n, %[1]s AS has_null FROM public.%[2]s t GROUP BY %[3]s HAVING count(*) > 1 OR %[1]s) faults`

func (r *round) scan(ctx context.Context, s *subject, node *catalog.Node) catalog.KeyTest {
	if r.inBackground {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, backgroundScanTimeout)
		defer cancel()
	}
	var key []string
	for _, field := range node.Key {
		key = append(key, "t."+builtin.QuoteIdent(field.Name))
	}
	sql := fmt.Sprintf(scanSQL, strings.Join(key, " IS NULL OR ")+" IS NULL", builtin.QuoteIdent(node.Name), strings.Join(key, ", "))
	test := catalog.KeyTest{Node: node.Name, Status: catalog.KeyUntested}
	rows, err := r.inspector.Query(ctx, s.Deployment, sql)
	_, isWarehouses := errors.AsType[*drivers.Error](err)
	switch code := drivers.Code(err); {
	case ctx.Err() != nil:
		test.Detail = "its scan took too long"
	case isWarehouses || pgerrcode.IsDataException(code): // the text may quote a row
		test.Detail = "its scan failed with SQLSTATE " + code
		r.Log.Warn("the scan of a primary key failed", "deployment", s.Deployment.Name, "node", node.Name, "error", err)
	case err != nil:
		test.Detail = err.Error()
	default:
		test.Duplicates, _ = strconv.ParseInt(rows[0][0], 10, 64)
		test.Nulls, _ = strconv.ParseInt(rows[0][1], 10, 64)
		if test.Status = catalog.KeyUnique; test.Duplicates+test.Nulls > 0 {
			test.Status = catalog.KeyBroken
		}
	}
	return test
}

// scanID is equal for two scans of one table by one key, also across versions.
type scanID struct {
	table      *physical.Shape
	definition string
}

func scanOf(s *subject, node *catalog.Node) scanID {
	var text strings.Builder
	for _, field := range slices.Concat(node.Key, node.Fields) { // a key's SQL may use other dimensions
		if field.Dimension != nil {
			fmt.Fprintf(&text, "%q %q ", field.Name, field.Dimension.SQL.Text)
		}
	}
	return scanID{s.shape, fmt.Sprintf("%q %s%q %q", node.Name, &text, s.result.TypeMismatches, s.result.MissingColumns)}
}

// scans remembers outcomes, so that a table is not scanned at every round. It is safe for concurrent use.
type scans struct {
	mu       sync.Mutex
	outcomes map[scanID]*outcome
}

type outcome struct {
	test        catalog.KeyTest
	at          time.Time
	stale, used bool
}

// last gives an outcome with no node if there is none.
func (s *scans) last(id scanID) (test catalog.KeyTest, isFresh bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	o := s.outcomes[id]
	if o == nil {
		return test, false
	}
	o.used = true
	return o.test, !o.stale
}

func (s *scans) keep(id scanID, test catalog.KeyTest) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.outcomes[id] = &outcome{test: test, at: time.Now(), used: true}
}

// retryAfter is how soon a key that did not pass is scanned again, so that a repair is noticed.
const retryAfter = time.Hour

// age is called between rounds. It marks the outcomes that are due again. After a whole round it drops those that were not used.
func (s *scans) age(lifetime time.Duration, afterWholeRound bool) {
	for id, o := range s.outcomes {
		age := time.Since(o.at)
		o.stale = age >= lifetime || o.test.Status != catalog.KeyUnique && age >= retryAfter
		if afterWholeRound && !o.used {
			delete(s.outcomes, id)
		}
		o.used = false
	}
}

func newScans() *scans { return &scans{outcomes: map[scanID]*outcome{}} }
