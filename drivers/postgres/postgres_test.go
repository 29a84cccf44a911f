package postgres_test

import (
	"context"
	"fmt"
	"io"
	"net"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/drivers/drivertest"
	"portico/drivers/postgres"
	"portico/internal/pgtest"
	"portico/internal/physical"
	"portico/internal/types"
	"portico/internal/value"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

func open(t testing.TB, options postgres.Options) drivers.Warehouse {
	w := drivertest.Must(postgres.Open(options))(t)
	t.Cleanup(w.Close)
	return w
}

var subject = drivertest.Subject{Open: func(t testing.TB, size int, wait time.Duration) (drivers.Warehouse, func(string)) {
	url := pgtest.Database(t)
	return open(t, postgres.Options{URL: url, PoolSize: size, PoolWait: wait}), func(sql string) { pgtest.Exec(t, url, sql) }
}}

func TestSuite(t *testing.T) { drivertest.Run(t, subject) }

func BenchmarkSuite(b *testing.B) { drivertest.Benchmark(b, subject) }

func backend(t *testing.T, q drivers.Querier) string {
	return drivertest.Must(drivers.Collect(t.Context(), q, drivertest.Request("SELECT pg_backend_pid()", types.Int4)))(t)[0][0]
}

func TestSettingsArePinnedWhateverTheURLAndTheDatabaseSay(t *testing.T) {
	url := pgtest.Database(t, `DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET bytea_output = escape', current_database()); END $$`)
	w := open(t, postgres.Options{URL: url + "&DateStyle=German&search_path=public&options=-cstandard_conforming_strings%3Doff"})
	drivertest.Want(t, w, drivertest.Request(`SELECT current_setting(name) FROM unnest('{bytea_output, DateStyle, search_path, standard_conforming_strings,
		client_encoding, transaction_read_only, application_name}'::text[]) name`, types.Text),
		"hex", "ISO, MDY", "pg_catalog", "on", "UTF8", "on", "portico")
}

func TestArguments(t *testing.T) {
	w, _ := subject.Open(t, 1, 0)
	request := drivertest.Request("SELECT $1::text, $2 IS NULL, $3 IS NULL, $4, $5", types.Text, types.Bool, types.Bool, types.Date, types.Text.Array)
	request.Env = drivertest.Tokyo(t)
	request.ArgTypes = []*types.Type{types.Text, types.Text, types.Int4, types.Date, types.Text.Array}
	request.Args = []any{`'\ $1`, "", nil, value.Date(31), value.Array{"a,b", nil}}
	drivertest.Want(t, w, request, `'\ $1`, "f", "t", "1970-02-01", `{"a,b",NULL}`)
	request.ArgTypes[0], request.Args[0] = types.Bool, true
	drivertest.Want(t, w, request, "true", "f", "t", "1970-02-01", `{"a,b",NULL}`)
}

func TestALiteralIsReadInEachRequestsZone(t *testing.T) {
	w, _ := subject.Open(t, 1, 0)
	request := drivertest.Request("SELECT '01/02/2024'::timestamptz", types.TimestampTZ)
	drivertest.Want(t, w, request, "2024-01-02 00:00:00+00")
	request.Env = drivertest.Tokyo(t)
	drivertest.Want(t, w, request, "2024-02-01 00:00:00+09")
}

func TestPreparedStatementsAreBoundedAndSlowOnesAreNotKept(t *testing.T) {
	w, _ := subject.Open(t, 1, 0)
	for i := range 300 {
		drivertest.Want(t, w, drivertest.Request(fmt.Sprint("SELECT ", i), types.Int4), strconv.Itoa(i))
	}
	drivertest.Want(t, w, drivertest.Request("SELECT pg_sleep(0.03)", types.Void), "")
	drivertest.Want(t, w, drivertest.Request(`SELECT count(*) BETWEEN 200 AND 257, count(*) FILTER (WHERE statement LIKE 'SELECT pg_sleep%')
		FROM pg_prepared_statements`, types.Bool, types.Int8), "t", "0")
}

func TestAChangedResultTypeIsPreparedAgain(t *testing.T) {
	w, exec := subject.Open(t, 1, 0)
	exec("CREATE TABLE t AS SELECT 'a'::varchar(1) AS c")
	request := drivertest.Request("SELECT c FROM public.t", types.Varchar)
	drivertest.Want(t, w, request, "a")
	exec("ALTER TABLE t ALTER c TYPE varchar(2)")
	drivertest.Want(t, w, request, "a")
	exec("ALTER TABLE t ALTER c TYPE varchar(3)")
	snapshot := drivertest.Must(w.Begin(t.Context(), drivers.Serializable))(t)
	drivertest.Want(t, snapshot, drivertest.Request("SHOW transaction_isolation", types.Text), "serializable")
	drivertest.Want(t, snapshot, request, "a")
	snapshot.Close()
	exec("ALTER TABLE t ALTER c TYPE text")
	_ = drivertest.WantError(t, w, request, pgerrcode.DatatypeMismatch)
}

func TestAConnectionThatDiedIdleIsReplaced(t *testing.T) {
	w, exec := subject.Open(t, 1, 0)
	kill := func(q drivers.Querier) { exec("SELECT pg_terminate_backend(" + backend(t, q) + ", 5000)") }
	kill(w)
	kill(w)
	snapshot := drivertest.Must(w.Begin(t.Context(), drivers.RepeatableRead))(t)
	kill(snapshot)
	for range 2 {
		_ = drivertest.WantError(t, snapshot, drivertest.Request("SELECT 1", types.Int4), pgerrcode.ConnectionFailure)
	}
	snapshot.Close()
	backend(t, w)
	_ = drivertest.WantError(t, w, drivertest.Request("SELECT pg_terminate_backend(pg_backend_pid())", types.Bool), pgerrcode.ConnectionFailure)
}

func TestStoppingAStatementKeepsItsConnection(t *testing.T) {
	w, _ := subject.Open(t, 1, 0)
	first := backend(t, w)
	for _, size := range []string{"10", "10000000000"} {
		drivertest.Must(w.Query(t.Context(), drivertest.Request("SELECT generate_series(1::int8, "+size+")", types.Int8)))(t).Close()
	}
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	if _, err := w.Query(ctx, drivertest.Request("SELECT pg_sleep(60)", types.Void)); err == nil {
		t.Error("the statement was not cancelled")
	}
	if last := backend(t, w); last != first {
		t.Errorf("backend %s became %s", first, last)
	}
}

func TestNoticesAreDropped(t *testing.T) {
	w, exec := subject.Open(t, 1, 0)
	exec(`CREATE FUNCTION noisy(i int) RETURNS int LANGUAGE plpgsql AS $$ BEGIN RAISE WARNING 'hidden'; RETURN i; END $$`)
	drivertest.Want(t, w, drivertest.Request("SELECT public.noisy(i) FROM generate_series(1, 2) i", types.Int4), "1", "2")
}

// relay stands between the driver and the server, and cuts a connection once budget bytes have come from the server.
func relay(t *testing.T, budget *atomic.Int64) (url string) {
	server := pgtest.Shared(t)
	listener := drivertest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	var relays sync.WaitGroup
	t.Cleanup(func() { _ = listener.Close(); relays.Wait() })
	address := fmt.Sprint("127.0.0.1:", server.Port)
	relays.Go(func() {
		for client, err := listener.Accept(); err == nil; client, err = listener.Accept() {
			upstream, err := net.Dial("tcp", address)
			if err != nil {
				t.Error(err)
				return
			}
			relays.Go(func() { _, _ = io.Copy(upstream, client); _ = upstream.Close() })
			relays.Go(func() { _, _ = io.Copy(rationed{client, budget}, upstream); _ = client.Close() })
		}
	})
	return strings.Replace(server.URL("postgres"), address, listener.Addr().String(), 1)
}

type rationed struct {
	io.Writer
	budget *atomic.Int64
}

// Write cuts once: a budget that has been overspent is negative, which means unlimited.
func (r rationed) Write(data []byte) (int, error) {
	left := r.budget.Add(-int64(len(data))) + int64(len(data))
	if left < 0 || left >= int64(len(data)) {
		return r.Writer.Write(data)
	}
	n, _ := r.Writer.Write(data[:left])
	return n, io.ErrShortWrite
}

func TestACutResultNeverLooksWhole(t *testing.T) {
	var budget atomic.Int64
	w := open(t, postgres.Options{URL: relay(t, &budget), PoolSize: 1})
	request := drivertest.Request("SELECT generate_series(1, 3)", types.Int4)
	retried, failed := 0, 0
	// The answer is BindComplete, three rows, CommandComplete and ReadyForQuery.
	for cut := int64(0); cut < 5+3*12+14+6; cut += 3 {
		budget.Store(-1)
		drivertest.Want(t, w, request, "1", "2", "3")
		budget.Store(cut)
		switch got, err := drivers.Collect(t.Context(), w, request); {
		case err == nil && len(got) == 3:
			retried++
		case drivers.Code(err) == pgerrcode.ConnectionFailure:
			failed++
		default:
			t.Errorf("cut at %d: got %v, %v", cut, got, err)
		}
	}
	if retried == 0 || failed == 0 {
		t.Errorf("%d were retried and %d failed", retried, failed)
	}
}

func TestFailuresToConnectHideThePassword(t *testing.T) {
	const secret = "s3cret-word"
	listener := drivertest.Must(net.Listen("tcp", "127.0.0.1:0"))(t)
	defer listener.Close()
	for _, url := range []string{
		strings.Replace(pgtest.Shared(t).URL("postgres"), pgtest.Password, secret, 1),
		"postgres://u:" + secret + "@" + listener.Addr().String() + "/mute?connect_timeout=1",
	} {
		err := drivertest.WantError(t, open(t, postgres.Options{URL: url}), drivertest.Request("SELECT 1", types.Int4), pgerrcode.SQLClientUnableToEstablishSQLConnection)
		if strings.Contains(fmt.Sprint(err), secret) {
			t.Error(err)
		}
	}
	if _, err := postgres.Open(postgres.Options{URL: "postgres://u:a/" + secret + "%zz@127.0.0.1:x"}); err == nil || strings.Contains(err.Error(), secret) {
		t.Errorf("a malformed URL gives %v", err)
	}
}

func TestDescribe(t *testing.T) {
	w, exec := subject.Open(t, 1, 0)
	exec(`CREATE EXTENSION citext;
		CREATE COLLATION folded (provider = icu, locale = 'und-u-ks-level2', deterministic = false);
		CREATE DOMAIN price AS numeric(8,2); CREATE DOMAIN fee AS price; CREATE DOMAIN label AS text COLLATE folded;
		CREATE TABLE t (gone int, a fee, b varchar(5), c char(2), d citext, e text COLLATE folded, f label);
		ALTER TABLE t DROP gone;
		CREATE TABLE bare ();
		CREATE FOREIGN DATA WRAPPER nothing; CREATE SERVER nowhere FOREIGN DATA WRAPPER nothing;
		CREATE TABLE parent (i int) PARTITION BY LIST (i);
		CREATE FOREIGN TABLE far PARTITION OF parent DEFAULT SERVER nowhere;
		CREATE VIEW above AS SELECT * FROM parent`)
	var got []string
	for _, c := range drivertest.Must(w.Describe(t.Context(), physical.Table{Name: "t"}))(t).Columns {
		spec := "none"
		if c.Type.Type != nil {
			spec = c.Type.String()
		}
		got = append(got, fmt.Sprint(c.Name, " ", spec, " ", c.LooseEquality))
	}
	want := "a numeric(8,2) false, b character varying(5) false, c character(2) true, d none true, e text true, f text true"
	if strings.Join(got, ", ") != want {
		t.Errorf("got %q", got)
	}
	for name, unversioned := range map[string]bool{"bare": false, "far": true, "parent": true, "above": true} {
		if shape := drivertest.Must(w.Describe(t.Context(), physical.Table{Name: name}))(t); shape.Unversioned != unversioned {
			t.Errorf("%s: %+v", name, shape)
		}
	}
}
