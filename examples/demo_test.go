package examples

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"portico/internal/pgtest"
	"portico/proxy/serve"
)

type announcements chan string

func (a announcements) Write(text []byte) (int, error) {
	a <- string(text)
	return len(text), nil
}

// start runs a demo until the test ends, and gives what it printed.
func start(t *testing.T, address string) string {
	out, stopped := make(announcements, 1), make(chan error, 1)
	go func() { stopped <- Demo(t.Context(), address, out, slog.New(slog.NewTextHandler(t.Output(), nil))) }()
	select {
	case err := <-stopped:
		t.Fatalf("the demo stopped: %v", err)
		return ""
	case text := <-out:
		t.Cleanup(func() {
			if err := <-stopped; err != nil && !errors.Is(err, context.Canceled) {
				t.Error(err)
			}
		})
		return text
	}
}

func psql(t *testing.T, url, sql string) string {
	t.Helper()
	program, err := pgtest.Program("psql")
	if err != nil {
		t.Fatal(err)
	}
	output, err := exec.Command(program, "-XAq", "-v", "ON_ERROR_STOP=1", "-c", sql, url).CombinedOutput()
	if err != nil {
		t.Fatalf("%s: %v: %s", sql, err, output)
	}
	return string(output)
}

var (
	printedURL   = regexp.MustCompile(`postgres://\S+`)
	printedQuery = regexp.MustCompile(`(?m)^  S.*;$`)
)

func TestWhatTheDemoPrintsWorksInPsql(t *testing.T) {
	t.Chdir(t.TempDir())
	text := start(t, "127.0.0.1:0")
	urls, queries := printedURL.FindAllString(text, -1), printedQuery.FindAllString(text, -1)
	if len(urls) != 2 || len(queries) < 3 {
		t.Fatalf("the demo printed:\n%s", text)
	}
	finance, europe := urls[0], urls[1]
	for _, query := range queries {
		if all, some := psql(t, finance, query), psql(t, europe, query); all == some || strings.Contains(some, "(0 rows)") {
			t.Errorf("%s gives finance\n%sand europe\n%s", query, all, some)
		}
	}
	const totals = `SELECT count(*), sum(amount) = (SELECT sum(quantity * unit_price) FROM datasets.order_items) AS adds_up FROM datasets.orders`
	for _, c := range [][3]string{
		{finance, totals, "\n4994|t\n"},
		{finance + "__development", totals, "\n219|t\n"},
		{europe, totals, "|t\n"},
		{europe, "SELECT DISTINCT region FROM datasets.orders", "\nEurope\n(1 row)"},
		{europe, "SELECT * FROM datasets.customers WHERE id = 1", "country|signed_up\n1|Hazel Meadow Bistro|***@hazelmeadow.example|"},
	} {
		if got := psql(t, c[0], c[1]); !strings.Contains(got, c[2]) {
			t.Errorf("%s gives %q, want %q in it", c[1], got, c[2])
		}
	}
	if left, err := os.ReadDir("."); err != nil || len(left) > 0 {
		t.Errorf("the demo wrote %v (%v)", left, err)
	}
}

func TestEachDemoHasItsOwnPortAndPassword(t *testing.T) {
	if taken, err := net.Listen("tcp", serve.DefaultAddress); err == nil { // else it is taken already
		defer taken.Close()
	}
	login := regexp.MustCompile(`finance:(\w+)@(\S+)/`)
	first, second := login.FindStringSubmatch(start(t, "")), login.FindStringSubmatch(start(t, ""))
	if first[1] == second[1] || first[2] == second[2] {
		t.Errorf("two demos log in by %s and %s", first[0], second[0])
	}
}
