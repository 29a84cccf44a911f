package oracle

import (
	"cmp"
	"fmt"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgconn"
	pg "github.com/pganalyze/pg_query_go/v6"
)

// Trial puts cases to Portico and to the judge, a real PostgreSQL.
type Trial struct {
	Portico, Judge *pgconn.PgConn
	// Approximate is for warehouses other than PostgreSQL. See Comparison.
	Approximate bool
	// Protocols are Simple and Binary by default.
	Protocols []Protocol
	// Refusals name the cases that must be 0A000, each with words that the message must hold. No other case may be.
	Refusals map[string]string
}

// Run makes a subtest of each case.
func (trial Trial) Run(t *testing.T, cases []Case) {
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) { trial.Check(t, c) })
	}
}

// Check fails the test unless Portico does what the case says. It returns Portico's last answer.
func (trial Trial) Check(t testing.TB, c Case) (got Answer) {
	t.Helper()
	if c.Setup != "" {
		trial.onBoth(t, c.Setup)
		defer trial.onBoth(t, "RESET ALL")
	}
	protocols := trial.Protocols
	if protocols == nil {
		protocols = []Protocol{Simple, Binary}
	}
	for _, protocol := range protocols {
		got = MustAsk(t, trial.Portico, protocol, c.SQL, c.Args...)
		if fault := trial.fault(t, c, protocol, got); fault != "" {
			t.Errorf("%.600s\n%s: %s", c.SQL, protocol, fault)
			break
		}
	}
	return got
}

func (trial Trial) fault(t testing.TB, c Case, protocol Protocol, got Answer) string {
	t.Helper()
	if words, refused := trial.Refusals[c.Name]; refused {
		if got.Code() != pgerrcode.FeatureNotSupported || !strings.Contains(got.Err.Message, words) {
			return fmt.Sprintf("got %s; want a refusal of %q", got, words)
		}
		return ""
	}
	if c.Code != "" {
		if got.Code() != c.Code {
			return fmt.Sprintf("got %s; want %s", got, c.Code)
		}
		return ""
	}
	judged := cmp.Or(c.Is, c.SQL)
	want := MustAsk(t, trial.Judge, protocol, judged, c.Args...)
	if (want.Err != nil) != c.Fails { // or a slip in a case would pass, by failing on both
		return fmt.Sprintf("the case is wrong: the judge gives %s", want)
	}
	if c.Is != "" && got.Err != nil && want.Err != nil {
		want.Err.Position = got.Err.Position
	}
	return Comparison{Ordered: !c.Unordered && isOrdered(judged), Approximate: trial.Approximate}.Diff(got, want)
}

func (trial Trial) onBoth(t testing.TB, sql string) {
	t.Helper()
	for _, conn := range []*pgconn.PgConn{trial.Portico, trial.Judge} {
		if answer := MustAsk(t, conn, Simple, sql); answer.Err != nil {
			t.Fatalf("%s: %s", sql, answer)
		}
	}
}

// MustAsk is Ask for a test, which ends if the connection does.
func MustAsk(t testing.TB, conn *pgconn.PgConn, protocol Protocol, sql string, args ...[]byte) Answer {
	t.Helper()
	answer, err := Ask(t.Context(), conn, protocol, sql, args...)
	if err != nil {
		t.Fatalf("%.600s: %v", sql, err)
	}
	return answer
}

// isOrdered reports whether the last statement of the text has an ORDER BY of its own.
func isOrdered(sql string) bool {
	tree, err := pg.Parse(sql)
	return err == nil && len(tree.Stmts) > 0 && len(tree.Stmts[len(tree.Stmts)-1].Stmt.GetSelectStmt().GetSortClause()) > 0
}
