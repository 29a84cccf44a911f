package main

import (
	"os"
	"regexp"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"portico/internal/pgtest"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"portico": main})
}

func TestCommands(t *testing.T) {
	psql, err := pgtest.Program("psql")
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:   "testdata",
		Setup: func(env *testscript.Env) error { env.Setenv("PSQL", psql); return nil },
		Cmds:  map[string]func(*testscript.TestScript, bool, []string){"await": await, "duckdb": makeDuckDB},
	})
}

// await FILE PATTERN waits for a match, and puts its last group in $MATCH.
func await(ts *testscript.TestScript, _ bool, args []string) {
	pattern, text := regexp.MustCompile(args[1]), []byte(nil)
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		text, _ = os.ReadFile(ts.MkAbs(args[0]))
		if match := pattern.FindSubmatch(text); match != nil {
			ts.Setenv("MATCH", string(match[len(match)-1]))
			return
		}
	}
	ts.Fatalf("no match in:\n%s", text)
}
