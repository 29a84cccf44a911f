package pgwire_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"portico/proxy/pgwire"
)

// compare plays the lines to Portico and to PostgreSQL.
func compare(t *testing.T, l library, database string, lines []string) {
	portico, postgres := logIn(t, l.URL("owner", database)), logIn(t, l.warehouse)
	for _, line := range lines {
		if got, want := portico.play(line), postgres.play(line); !slices.Equal(got, want) {
			t.Errorf("%s\n got %.2000s\nwant %.2000s", line, fmt.Sprintf("%q", got), fmt.Sprintf("%q", want))
		}
	}
}

// Each script starts with a "# title" line, and ends at a blank one.
func TestScriptsGetPostgreSQLsReplies(t *testing.T) {
	onEachWarehouse(t, func(t *testing.T, l library, database string) {
		for _, file := range must(filepath.Glob("testdata/scripts/*.txt")) {
			for script := range strings.SplitSeq(strings.TrimSpace(string(must(os.ReadFile(file)))), "\n\n") {
				lines := strings.Split(script, "\n")
				t.Run(lines[0][2:], func(t *testing.T) { compare(t, l, database, lines[1:]) })
			}
		}
	})
}

// The rows are several times the size of the spool's buffer, and the counting query makes the cursor spill.
func TestRandomScrollingMatchesPostgreSQL(t *testing.T) {
	l := start(t, pgwire.Options{})
	for seed := range uint64(8) {
		random, rows := rand.New(rand.NewPCG(seed, 1)), []int{0, 1, 5, 2000}[seed%4]
		lines := []string{fmt.Sprintf("BEGIN; DECLARE c SCROLL CURSOR FOR SELECT * FROM numbers WHERE n <= %d ORDER BY n", rows)}
		for range 150 {
			n := random.IntN(7) - 3
			if random.IntN(3) == 0 {
				n = random.IntN(2*rows+5) - rows - 2
			}
			direction := fmt.Sprint([]string{"FORWARD", "BACKWARD", "ABSOLUTE", "RELATIVE"}[random.IntN(4)], " ", n)
			if random.IntN(20) == 0 {
				direction = []string{"ALL", "BACKWARD ALL"}[random.IntN(2)]
				lines = append(lines, "SELECT count(*) FROM books")
			}
			lines = append(lines, []string{"FETCH ", "MOVE "}[random.IntN(2)]+direction+" c")
		}
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { compare(t, l, databases[seed/4], lines) })
	}
}

func TestRefusalsNameTheirCause(t *testing.T) {
	l := start(t, pgwire.Options{})
	conn := l.Connect(t, "guest", "library")
	for _, line := range strings.Split(strings.TrimSpace(string(must(os.ReadFile("testdata/refusals.txt")))), "\n")[1:] {
		parts := strings.SplitN(line, " | ", 3)
		if _, err := conn.Exec(t.Context(), parts[2]).ReadAll(); code(err) != parts[0] || !strings.Contains(err.Error(), parts[1]) {
			t.Errorf("%s: got %v", line, err)
		}
		expect(t, conn, "ROLLBACK", "")
	}
	p := logIn(t, l.URL("guest", "library"))
	p.expect("E ERROR 0A000, Z I", `\raw F 00000001 0000 0000 0000`, `\until Z`)
	p.expect("E ERROR 0A000, Z I", `\run DELETE FROM books WHERE id = $1`, `\sync`)
	p.expect("E FATAL 08P01, closed", `\raw ?`, `\until Z`)
}

// DuckDB cannot return such rows, so this is not among the scripts.
func TestRowsWithoutColumns(t *testing.T) {
	compare(t, start(t, pgwire.Options{}), "library", []string{
		"SELECT FROM books", `\run SELECT FROM books`, `\sync`, "COPY (SELECT FROM books) TO STDOUT",
	})
}
