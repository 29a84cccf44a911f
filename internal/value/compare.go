package value

import (
	"bytes"
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
)

// Compare orders two values of t as PostgreSQL does, but text by its bytes. NULL comes last, and NaN before it.
func Compare(t *types.Type, a, b any) int {
	if a == nil || b == nil {
		return compareBools(a == nil, b == nil)
	}
	switch a := a.(type) {
	case bool:
		return compareBools(a, b.(bool))
	case int64:
		return cmp.Compare(a, b.(int64))
	case float64:
		return cmp.Or(compareBools(math.IsNaN(a), math.IsNaN(b.(float64))), cmp.Compare(a, b.(float64)))
	case *apd.Decimal:
		return compareNumerics(a, b.(*apd.Decimal))
	case string:
		return compareStrings(t, a, b.(string))
	case []byte:
		return bytes.Compare(a, b.([]byte))
	case UUID:
		other := b.(UUID)
		return bytes.Compare(a[:], other[:])
	case Date:
		return cmp.Compare(a, b.(Date))
	case Time:
		return cmp.Compare(a, b.(Time))
	case TimeTZ:
		b := b.(TimeTZ)
		return cmp.Or(cmp.Compare(a.Time-b.Time, Time(a.Offset-b.Offset)*Second), cmp.Compare(b.Offset, a.Offset))
	case Timestamp:
		return cmp.Compare(a, b.(Timestamp))
	case Interval:
		return slices.Compare(a.length(), b.(Interval).length())
	case Array:
		return compareArrays(t.Elem, a, b.(Array))
	}
	for i, field := range t.Fields {
		if order := Compare(field.Type.Type, a.(Record)[i], b.(Record)[i]); order != 0 {
			return order
		}
	}
	return 0
}

func compareBools(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return 1
	}
	return -1
}

func compareNumerics(a, b *apd.Decimal) int {
	if a.Form == apd.NaN || b.Form == apd.NaN {
		return compareBools(a.Form == apd.NaN, b.Form == apd.NaN)
	}
	return a.Cmp(b)
}

func compareStrings(t *types.Type, a, b string) int {
	switch t {
	case types.BPChar:
		a, b = strings.TrimRight(a, " "), strings.TrimRight(b, " ")
	case types.JSONB:
		left, leftErr := ParseJSON(a)
		right, rightErr := ParseJSON(b)
		if leftErr == nil && rightErr == nil {
			return left.Compare(right)
		}
	}
	return strings.Compare(a, b)
}

// length is whole days and the rest, with 30 days to the month.
func (v Interval) length() []int64 {
	days, rest := Timestamp(v.Micros).Split()
	return []int64{int64(v.Months)*30 + int64(v.Days) + int64(days), int64(rest)}
}

func compareArrays(elem *types.Type, a, b Array) int {
	left, right := a.Dimensions(), b.Dimensions()
	order := slices.CompareFunc(slices.Collect(a.Elements()), slices.Collect(b.Elements()), func(x, y any) int { return Compare(elem, x, y) })
	return cmp.Or(order, cmp.Compare(len(left), len(right)), slices.Compare(left, right))
}

var jsonKindOrder = []string{"null", "string", "number", "boolean", "array", "object"}

// Compare orders two documents in normal form as jsonb does.
func (j JSON) Compare(other JSON) int {
	order := cmp.Or(cmp.Compare(slices.Index(jsonKindOrder, j.Kind()), slices.Index(jsonKindOrder, other.Kind())),
		cmp.Compare(len(j.Items), len(other.Items)))
	if order != 0 {
		return order
	}
	switch j.Kind() {
	case "string":
		a, _ := j.Unquote()
		b, _ := other.Unquote()
		return strings.Compare(a, b)
	case "number":
		a, _ := parseNumeric(j.Text)
		b, _ := parseNumeric(other.Text)
		return a.Cmp(b)
	case "boolean":
		return strings.Compare(j.Text, other.Text)
	}
	for i := 0; i < len(j.Items) && order == 0; i++ {
		if j.Keys != nil {
			order = j.Keys[i].Compare(other.Keys[i])
		}
		order = cmp.Or(order, j.Items[i].Compare(other.Items[i]))
	}
	return order
}
