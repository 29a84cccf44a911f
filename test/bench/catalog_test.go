package bench

import (
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

const (
	catalogTables  = 2000
	catalogColumns = 50
	// namesPerSession is how many tables one run of psql describes, when a session is timed.
	namesPerSession = 100
)

// wideCatalog has user whole, who sees everything, and user part, who lacks one dataset and one column.
func wideCatalog(b *testing.B) (portico *porticotest.Portico, postgres string) {
	columnTypes := []string{"integer", "text", "numeric(12,2)", "timestamptz", "varchar(40)"}
	var project strings.Builder
	var scripts, columns, granted []string
	project.WriteString("workspace: wide\ndeployments: [{name: production, default: true}]\ndatasets:\n")
	for t := range catalogTables {
		fmt.Fprintf(&project, "  - name: table_%d\n    columns:\n", t)
		columns = columns[:0]
		for c := range catalogColumns {
			fmt.Fprintf(&project, "      - {name: column_%d, type: %q}\n", c, columnTypes[c%len(columnTypes)])
			columns = append(columns, fmt.Sprintf("column_%d %s", c, columnTypes[c%len(columnTypes)]))
		}
		if t%200 == 0 { // a transaction can lock only so many tables
			scripts = append(scripts, "CREATE SCHEMA IF NOT EXISTS datasets;")
		}
		scripts[len(scripts)-1] += fmt.Sprintf("CREATE TABLE datasets.table_%d (%s);", t, strings.Join(columns, ", "))
		granted = append(granted, fmt.Sprint("table_", t))
	}
	fmt.Fprintf(&project, `roles:
  - {name: everything, deployments: ["*"], read: ["*"]}
  - {name: most, deployments: ["*"], read: [%s]}
users:
  - {name: whole, password: "${PASSWORD}", roles: [everything]}
  - {name: part, password: "${PASSWORD}", roles: [most]}
data_keys:
  - {name: key, dataset: table_1, filter: column_0 > 0}
data_gates:
  - {name: gate, dataset: table_0, columns: [column_1], except: [everything]}
`, strings.Join(granted[:catalogTables-1], ", "))
	return porticotest.Start(b, porticotest.Files{"portico.yaml": project.String()}), pgtest.Database(b, append(scripts, "VACUUM ANALYZE")...)
}

// BenchmarkCatalog reports how many times PostgreSQL's time Portico takes, with 2,000 datasets of 50 columns.
func BenchmarkCatalog(b *testing.B) {
	portico, postgres := wideCatalog(b)
	reportFigure(b, `the first \d, which loads the catalog`, "ms", describe(b, portico.URL("whole", "wide"), 0, 1).Seconds()*1000, target{})
	getColumns := startJDBC(b)
	for _, user := range []string{"whole", "part"} {
		next := 1 // no name is asked for twice
		psql := func(count int) func(string) time.Duration {
			return func(server string) time.Duration {
				if server == postgres {
					next += count
				}
				return describe(b, server, next, count)
			}
		}
		servers := [2]string{postgres, portico.URL(user, "wide")}
		b.Run("describe/"+user, func(b *testing.B) { compare(b, servers, 21, psql(1)) })
		b.Run("describe_in_session/"+user, func(b *testing.B) { compare(b, servers, 5, psql(namesPerSession)) })
		b.Run("getColumns/"+user, func(b *testing.B) { compare(b, servers, 5, getColumns) })
	}
}

// compare takes turns between the servers, and reports the medians.
func compare(b *testing.B, servers [2]string, rounds int, measure func(server string) time.Duration) {
	side := func(server string) func() float64 {
		return func() float64 { return measure(server).Seconds() * 1000 }
	}
	times := medians(rounds, side(servers[0]), side(servers[1]))
	reportRatio(b, "2,000 datasets of 50 columns", "ms", times[1], "PostgreSQL", times[0], target{})
}

// describe is the time for each of some tables, psql's start and login included.
func describe(b *testing.B, server string, first, count int) time.Duration {
	program, err := pgtest.Program("psql")
	if err != nil {
		b.Fatal(err)
	}
	args := []string{"-X", "-v", "ON_ERROR_STOP=1", server}
	for i := range count {
		args = append(args, "-c", fmt.Sprintf(`\d datasets.table_%d`, (first+i)%(catalogTables-1)))
	}
	start := time.Now()
	output, err := exec.CommandContext(b.Context(), program, args...).CombinedOutput()
	elapsed := time.Since(start)
	if err != nil || strings.Count(string(output), "column_49") != count {
		b.Fatalf("psql: %v\n%s", err, output)
	}
	return elapsed / time.Duration(count)
}

// startJDBC keeps one JVM, so that its start is not timed.
func startJDBC(b *testing.B) (getColumns func(server string) time.Duration) {
	tools, classes := filepath.Join("..", "..", ".tools", "clients", "jdbc"), b.TempDir()
	if output, err := exec.CommandContext(b.Context(), filepath.Join(tools, "javac"), "-d", classes, "Columns.java").CombinedOutput(); err != nil {
		b.Fatalf("javac (scripts/clients jdbc installs it): %v\n%s", err, output)
	}
	java := exec.CommandContext(b.Context(), filepath.Join(tools, "java"), "-cp", classes+":"+filepath.Join(tools, "postgresql.jar"), "Columns")
	java.Stderr = b.Output()
	requests, _ := java.StdinPipe()
	replies, _ := java.StdoutPipe()
	if err := java.Start(); err != nil {
		b.Fatal(err)
	}
	b.Cleanup(func() { _ = java.Wait() })
	return func(server string) (elapsed time.Duration) {
		address, _ := url.Parse(server)
		password, _ := address.User.Password()
		fmt.Fprintf(requests, "jdbc:postgresql://%s%s?sslmode=disable&user=%s&password=%s\n", address.Host, address.Path, address.User.Username(), password)
		var count int
		if _, err := fmt.Fscanln(replies, &count, &elapsed); err != nil || count < catalogTables*catalogColumns {
			b.Fatalf("getColumns gave %d columns: %v", count, err)
		}
		return elapsed
	}
}
