package duckdb

import (
	"testing"

	"portico/drivers/drivertest"
)

func TestInventoryOfWhatOnlyDuckDBHas(t *testing.T) {
	w := open(t, Options{})
	execute(t, w, `
		CREATE TABLE Kinds (Id UTINYINT, big UBIGINT, doc JSON, fixed FLOAT[3], small TINYINT[], deep INTEGER[][], PRIMARY KEY (ID));
		CREATE TABLE refers (Kind UTINYINT, FOREIGN KEY (KIND) REFERENCES KINDS (id));
		CREATE TABLE source (a INTEGER); CREATE VIEW widened AS FROM source; ALTER TABLE source ADD b DATE;
		CREATE TABLE gone (a INTEGER); CREATE VIEW broken AS FROM gone; DROP TABLE gone`)
	drivertest.WantOutline(t, drivertest.Must(w.Inventory(t.Context(), nil))(t),
		"main.Kinds, Id~smallint!, big~numeric(20,0), doc~json, fixed~real[], small~smallint[], deep:INTEGER[][], key[Id]",
		"main.broken, the view does not work, as when a table or a file that it reads is gone, key[]",
		"main.refers, Kind~smallint, key[], [Kind]>main.Kinds[Id]",
		"main.source, a:integer, b:date, key[]",
		"main.widened, a:integer, b:date, key[]")
}
