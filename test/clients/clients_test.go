// Package clients checks that real clients get from Portico what they get from PostgreSQL.
// Each client has a program that prints a transcript; scripts/clients installs what they need.
package clients

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"portico/internal/pgtest"
)

// A client talks to a server and returns its transcript, also when it fails.
type client func(ctx context.Context, login *url.URL) (string, error)

var canary = regexp.MustCompile(`(?i).*canary.*`)

func TestClients(t *testing.T) {
	clients := installedClients(t)
	reference, porticos := startReference(t), startPorticos(t)
	for name, run := range clients {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			want := transcript(t, run, reference)
			if t.Failed() || !strings.Contains(want, "\n") {
				t.Fatalf("the program does not work on PostgreSQL:\n%s", want)
			}
			want = normalise(want)
			for warehouse, portico := range porticos {
				t.Run(warehouse, func(t *testing.T) {
					got := transcript(t, run, portico)
					if leak := canary.FindString(got); leak != "" {
						t.Errorf("something hidden reached the client: %s", leak)
					}
					if changes := diff.Diff("PostgreSQL", []byte(want), "Portico", []byte(normalise(got))); changes != nil {
						t.Errorf("%s", changes)
					}
				})
			}
		})
	}
}

func transcript(t *testing.T, run client, login *url.URL) string {
	ctx, cancel := context.WithTimeout(t.Context(), 3*time.Minute)
	defer cancel()
	text, err := run(ctx, login)
	if err != nil {
		t.Errorf("the program failed: %v", err)
	}
	// `go test -artifacts` keeps it.
	if err := os.WriteFile(filepath.Join(t.ArtifactDir(), "transcript.txt"), []byte(text), 0o644); err != nil {
		t.Error(err)
	}
	return text
}

func installedClients(t *testing.T) map[string]client {
	psql15, err := pgtest.Program("psql")
	if err != nil {
		t.Fatal(err)
	}
	tools, err := filepath.Abs("../../.tools/clients")
	if err != nil {
		t.Fatal(err)
	}
	// Go's test cache notices a change only in what this process has read.
	for _, folder := range []string{"psql", "jdbc", "python", "node"} {
		if _, err := os.ReadDir(folder); err != nil {
			t.Fatal(err)
		}
	}
	psql := func(path, script string) client {
		return program(nil, path, "--no-psqlrc", "--no-align", "--echo-all", "--file", script)
	}
	psql18, python := tools+"/psql/psql", tools+"/python/bin/python"
	return map[string]client{
		"psql15-browse": psql(psql15, "psql/browse.sql"),
		"psql15-query":  psql(psql15, "psql/query.sql"),
		"psql15-errors": psql(psql15, "psql/errors.sql"),
		"psql18-browse": psql(psql18, "psql/browse.sql"),
		"psql18-query":  psql(psql18, "psql/query.sql"),
		"psql18-errors": psql(psql18, "psql/errors.sql"),
		"psql18-bind":   psql(psql18, "psql/bind.sql"),
		"jdbc":          jdbc(t, tools+"/jdbc"),
		"odbc":          program([]string{"LD_LIBRARY_PATH=" + tools + "/odbc/lib"}, python, "python/with_odbc.py", tools+"/odbc/psqlodbcw.so"),
		"psycopg":       program(nil, python, "python/with_psycopg.py"),
		"asyncpg":       program(nil, python, "python/with_asyncpg.py"),
		"sqlalchemy":    program(nil, python, "python/with_sqlalchemy.py"),
		"node":          program([]string{"NODE_PATH=" + tools + "/node/node_modules"}, tools+"/node/node", "node/transcript.js"),
		"pgx":           pgxTranscript,
	}
}

// program runs a command with the login in the PG* variables. It inherits no other setting,
// and its home is empty, so that a developer's own configuration cannot send it elsewhere.
func program(env []string, path string, args ...string) client {
	return func(ctx context.Context, login *url.URL) (string, error) {
		if _, err := os.Stat(path); err != nil {
			return "", fmt.Errorf("run scripts/clients to install the client: %w", err)
		}
		password, _ := login.User.Password()
		command := exec.CommandContext(ctx, path, args...)
		command.Env = append([]string{
			"PGHOST=" + login.Hostname(), "PGPORT=" + login.Port(), "PGDATABASE=" + database, "PGUSER=" + user, "PGPASSWORD=" + password,
			"PGGSSENCMODE=disable", "PATH=" + os.Getenv("PATH"), "HOME=/nonexistent", "LC_ALL=C.UTF-8", "TZ=Europe/Berlin",
			"PYTHONDONTWRITEBYTECODE=1", "PYTHONUNBUFFERED=1", "PYTHONWARNINGS=ignore",
		}, env...)
		output, err := command.CombinedOutput()
		return string(output), err
	}
}

// jdbc compiles the Java program once for all its runs.
func jdbc(t *testing.T, tools string) client {
	classes := t.TempDir()
	compile := exec.CommandContext(t.Context(), tools+"/javac", "-encoding", "UTF-8", "-d", classes, "-sourcepath", "jdbc", "jdbc/Transcript.java")
	if output, err := compile.CombinedOutput(); err != nil {
		return func(context.Context, *url.URL) (string, error) {
			return string(output), fmt.Errorf("compile with the JDK that scripts/clients installs: %w", err)
		}
	}
	return program(nil, tools+"/java", "-XX:TieredStopAtLevel=1", "-cp", classes+":"+tools+"/postgresql.jar", "Transcript")
}
