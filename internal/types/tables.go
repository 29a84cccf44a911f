package types

import (
	"embed"
	"encoding/csv"
	"iter"
	"slices"
	"strconv"
)

//go:generate go run ./generate

//go:embed tables/*.csv
var tables embed.FS

// Row is one row of a generated table, in PostgreSQL's text forms.
type Row struct {
	header, cells []string
}

// Rows reads a generated table, such as pg_proc. The tables are compiled in, so a fault is a panic.
func Rows(table string) iter.Seq[Row] {
	file, err := tables.Open("tables/" + table + ".csv")
	if err != nil {
		panic(err)
	}
	records, err := csv.NewReader(file).ReadAll()
	if err != nil {
		panic(err)
	}
	return func(yield func(Row) bool) {
		for _, cells := range records[1:] {
			if !yield(Row{records[0], cells}) {
				return
			}
		}
	}
}

// Columns names the row's cells.
func (r Row) Columns() []string { return r.header }

// Text is the cell in a column. NULL is empty.
func (r Row) Text(column string) string { return r.cells[slices.Index(r.header, column)] }

// Number reads a cell as an integer.
func (r Row) Number(column string) int { return atoi(r.Text(column)) }

// OID reads a cell as an OID.
func (r Row) OID(column string) uint32 { return uint32(r.Number(column)) }

// Flag reads a cell as a boolean.
func (r Row) Flag(column string) bool { return r.Text(column) == "t" }

func atoi(text string) int {
	n, err := strconv.Atoi(text)
	if err != nil {
		panic(err)
	}
	return n
}
