package measures_test

import (
	"bytes"
	"strings"
	"testing"

	"portico/internal/oracle"
	"portico/internal/porticotest"
	"portico/proxy/engine"
)

func expect(t *testing.T, portico *porticotest.Portico, user, sql, want string) {
	t.Helper()
	answer := oracle.MustAsk(t, portico.Connect(t, user, "lab"), oracle.Simple, sql)
	var rows []string
	for _, row := range answer.Rows {
		rows = append(rows, string(bytes.Join(row, []byte(","))))
	}
	if got := answer.Code() + strings.Join(rows, " | "); got != want {
		t.Errorf("%s as %s:\n got %s %v\nwant %s", sql, user, got, answer.Err, want)
	}
}

func TestTheModelIsInTheCatalog(t *testing.T) {
	portico, _ := library(t)
	const keys = "SELECT conrelid::regclass::text, pg_get_constraintdef(oid) FROM pg_constraint WHERE connamespace = 'public'::regnamespace ORDER BY 1, 2"
	const shared = "authors,PRIMARY KEY (id) | books,FOREIGN KEY (author_id) REFERENCES authors(id) | books,PRIMARY KEY (id) | "
	const loans = "loans,FOREIGN KEY (book_id) REFERENCES books(id) | loans,PRIMARY KEY (book_id, seq) | "
	const stock = "stock,FOREIGN KEY (book_id) REFERENCES books(id)"
	expect(t, portico, "keeper", keys, shared+"coded_authors,PRIMARY KEY (code) | "+loans+"reviews,PRIMARY KEY (id) | "+stock)
	expect(t, portico, "reader", keys, shared+loans+stock)

	const columns = "SELECT attnum, attname, format_type(atttypid, atttypmod), col_description(attrelid, attnum) FROM pg_attribute WHERE attrelid = 'authors'::regclass AND attnum > 2 ORDER BY 1"
	expect(t, portico, "reader", columns, "3,country,text,An ISO code. | 4,author_count,bigint, | 5,books_each,numeric,")
	expect(t, portico, "reader", "SELECT tablename, obj_description(tablename::text::regclass) FROM pg_tables WHERE schemaname = 'public' AND tablename ~ '^[cw]' ORDER BY 1",
		"catalogue,Books with their authors and loans. | coded_authors,")

	const fields = "SELECT relation, field, kind, aggregate, data_type, owner, is_suggested FROM portico.fields WHERE field IN ('worth', 'royalties') AND relation <> 'lending' ORDER BY 1, 2"
	expect(t, portico, "reader", fields, "books,worth,metric,sum,numeric,acquisitions,f | catalogue,worth,metric,sum,numeric,acquisitions,t")
	expect(t, portico, "reader", "SELECT relation, domain, ai_context FROM portico.relations WHERE kind = 'reveal' ORDER BY 1", "catalogue,library,Prices are in euros. | lending,library,")
}

func TestMetricsAreCounted(t *testing.T) {
	portico, _ := library(t)
	for range 2 {
		expect(t, portico, "reader", "SELECT MEASURE(worth_each) FROM books", "21.50")
	}
	expect(t, portico, "reader", "SELECT count(*) FROM (SELECT * FROM catalogue) t", "5")
	const uses = "SELECT node, metric, owner, uses, last_used_at <= clock_timestamp() FROM portico.metrics ORDER BY 1"
	expect(t, portico, "keeper", uses, "books,worth,acquisitions,2,t | loans,days_lent,desk,0,")
	expect(t, portico, "reader", uses, "42P01")

	taken := portico.Engine.TakeUsage()
	if len(taken) != 1 || taken[0].Count != 2 || portico.Engine.TakeUsage() != nil {
		t.Errorf("took %v", taken)
	}
	portico.Engine.SetUsage([]engine.Use{{Node: "books", Metric: "worth", Count: 40, Last: taken[0].Last}})
	expect(t, portico, "keeper", "SELECT MEASURE(worth) FROM catalogue", "117.49")
	expect(t, portico, "keeper", "SELECT uses FROM portico.metrics WHERE metric = 'worth'", "41")
}
