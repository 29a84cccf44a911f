package oracle

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"portico/internal/types"
	"portico/internal/value"
)

// tolerance is the relative error allowed in an approximate comparison.
const tolerance = 1e-12

// Comparison says how alike two answers must be.
type Comparison struct {
	// Ordered compares rows in their order, and not as multisets.
	Ordered bool
	// Approximate lets numerics and floats, also in arrays, differ after their twelfth digit.
	Approximate bool
}

// Diff names the first difference in columns, rows, SQLSTATE or an error's position. It is empty if there is none.
func (c Comparison) Diff(got, want Answer) string {
	switch {
	case got.Code() != want.Code(), got.Err != nil && got.Err.Position != want.Err.Position, len(got.Rows) != len(want.Rows):
		return fmt.Sprintf("got %s; want %s", got, want)
	case !slices.Equal(got.Columns, want.Columns):
		return fmt.Sprintf("got columns %v; want %v", got.Columns, want.Columns)
	case !slices.Equal(got.Params, want.Params):
		return fmt.Sprintf("got parameters %v; want %v", got.Params, want.Params)
	}
	if !c.Ordered {
		got.Rows, want.Rows = c.sorted(got), c.sorted(want)
	}
	for i, row := range got.Rows {
		for j, column := range got.Columns {
			if cell, wanted := row[j], want.Rows[i][j]; !c.alike(column, cell, wanted) {
				return fmt.Sprintf("row %d, column %d (%s): got %s; want %s, in %.300s",
					i+1, j+1, column.Name, column.describe(cell), column.describe(wanted), want.describe(want.Rows[i]))
			}
		}
	}
	return ""
}

// sorted orders rows by a key in which numbers that are alike are, nearly always, equal.
func (c Comparison) sorted(a Answer) [][][]byte {
	type keyed struct {
		key string
		row [][]byte
	}
	list := make([]keyed, len(a.Rows))
	for i, row := range a.Rows {
		var exact, rounded []byte
		for j, cell := range row {
			if numbers := c.numbers(a.Columns[j], cell); numbers != nil {
				rounded = fmt.Appendf(rounded, "%.8g", numbers)
			} else {
				exact = fmt.Appendf(exact, "%t%q", cell == nil, cell)
			}
		}
		list[i] = keyed{string(exact) + string(rounded), row}
	}
	slices.SortFunc(list, func(x, y keyed) int { return strings.Compare(x.key, y.key) })
	rows := make([][][]byte, len(list))
	for i, item := range list {
		rows[i] = item.row
	}
	return rows
}

func (c Comparison) alike(column Column, got, want []byte) bool {
	if bytes.Equal(got, want) {
		return (got == nil) == (want == nil)
	}
	numbers := c.numbers(column, got)
	return numbers != nil && slices.EqualFunc(numbers, c.numbers(column, want), func(x, y float64) bool {
		return x == y || math.IsNaN(x) && math.IsNaN(y) || math.Abs(x-y) <= tolerance*min(math.Abs(x), math.Abs(y))
	})
}

var inexactTypes = []uint32{
	pgtype.NumericOID, pgtype.Float4OID, pgtype.Float8OID, pgtype.NumericArrayOID, pgtype.Float4ArrayOID, pgtype.Float8ArrayOID,
}

// nullElement stands for a NULL in an array of numbers.
const nullElement = -0x1.23456789abcdep1000

// numbers is nil for a cell that must match exactly.
func (c Comparison) numbers(column Column, cell []byte) (numbers []float64) {
	if !c.Approximate || cell == nil || !slices.Contains(inexactTypes, column.OID) {
		return nil
	}
	for text := range strings.SplitSeq(strings.Trim(column.text(cell), "{}"), ",") {
		number, err := strconv.ParseFloat(text, 64)
		if text == "NULL" {
			number = nullElement
		} else if err != nil {
			return nil
		}
		numbers = append(numbers, number+0) // adding turns -0 into 0
	}
	return numbers
}

// text spells a binary cell out, if it can.
func (c Column) text(cell []byte) string {
	if t := types.ByOID(c.OID); c.Format == 1 && t != nil {
		if v, err := value.ParseBinary(t, cell, value.Standard); err == nil {
			return value.Text(t, v, value.Standard)
		}
	}
	return string(cell)
}
