package main

import (
	"context"

	"github.com/rogpeppe/go-internal/testscript"

	"portico/drivers/duckdb"
)

// duckdb FILE SCRIPT makes a database.
func makeDuckDB(ts *testscript.TestScript, _ bool, args []string) {
	w, err := duckdb.Open(duckdb.Options{})
	ts.Check(err)
	defer w.Close()
	ts.Check(w.Exec(context.Background(), "ATTACH '"+ts.MkAbs(args[0])+"' AS made; USE made;"+ts.ReadFile(args[1])))
}
