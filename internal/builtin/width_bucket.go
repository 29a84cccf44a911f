package builtin

import (
	"cmp"
	"math"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

func widthBucket(s *site, a args) (any, error) {
	compare := func(i, j int) int { return value.Compare(s.typeOf(0), a[i], a[j]) }
	shape := func(i int) float64 {
		if f, ok := a[i].(float64); ok {
			return f
		}
		return outline(a.numeric(i))
	}
	count, direction := a.integer(3), compare(2, 1)
	fault := func(message string) (any, error) {
		return nil, sqlerr.New(pgerrcode.InvalidArgumentForWidthBucketFunction, "%s", message)
	}
	switch {
	case count <= 0:
		return fault("count must be greater than zero")
	case math.IsNaN(shape(0)), math.IsNaN(shape(1)), math.IsNaN(shape(2)):
		return fault("operand, lower bound, and upper bound cannot be NaN")
	case math.IsInf(shape(1), 0), math.IsInf(shape(2), 0):
		return fault("lower and upper bounds must be finite")
	case direction == 0:
		return fault("lower bound cannot equal upper bound")
	case compare(0, 1)*direction < 0:
		return int64(0), nil
	case compare(0, 2)*direction >= 0:
		return fitInteger(count+1, types.Int4)
	case s.typeOf(0) == types.Float8:
		return castFloat(math.Trunc(float64(count)*(shape(0)-shape(1))/(shape(2)-shape(1))+1), types.Float8, types.Int4)
	}
	return numericBucket(a.numeric(0), a.numeric(1), a.numeric(2), count)
}

func numericBucket(d, start, end *apd.Decimal, count int64) (any, error) {
	offset, offsetErr := subtractNumerics(d, start)
	width, err := subtractNumerics(end, start)
	if err = cmp.Or(err, offsetErr); err == nil {
		offset, err = multiplyNumerics(offset, apd.New(count, 0))
	}
	if err == nil {
		offset, err = divideNumerics(offset, width)
	}
	if err != nil {
		return nil, err
	}
	return fitInteger(value.Truncate(offset, 0).Coeff.Int64()+1, types.Int4)
}
