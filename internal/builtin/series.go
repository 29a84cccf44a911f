package builtin

import (
	"cmp"

	"github.com/cockroachdb/apd/v3"
	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var seriesFunctions = library{
	"generate_series(int4,int4) generate_series(int4,int4,int4) generate_series(int8,int8) generate_series(int8,int8,int8)": integerSeries,

	"generate_series(numeric,numeric) generate_series(numeric,numeric,numeric)":                       numericSeries,
	"generate_series(timestamp,timestamp,interval) generate_series(timestamptz,timestamptz,interval)": timestampSeries,
}

func tooManyRows() error {
	return sqlerr.New(pgerrcode.ProgramLimitExceeded, "generate_series gives at most %d rows here", maxRows)
}

// series steps from the first argument until it passes the second, or next gives nil.
// The rough size of the step gives the direction, and lets a long series be refused before it is made.
func series(t *types.Type, a args, distance, step float64, next conversion) (any, error) {
	if step == 0 {
		return nil, invalidParameter("step size cannot equal zero")
	}
	if distance/step > 1.1*maxRows {
		return nil, tooManyRows()
	}
	rows := value.Array{}
	for v := a[0]; v != nil && value.Compare(t, v, a[1])*cmp.Compare(step, 0) <= 0; {
		if len(rows) == maxRows {
			return nil, tooManyRows()
		}
		rows = append(rows, v)
		var err error
		if v, err = next(v); err != nil {
			return nil, err
		}
	}
	return rows, nil
}

func integerSeries(s *site, a args) (any, error) {
	step := optional[int64](a, 2, 1)
	return series(s.typeOf(0), a, float64(a.integer(1))-float64(a.integer(0)), float64(step), func(v any) (any, error) {
		next := v.(int64) + step
		return choose[any]((next > v.(int64)) == (step > 0), next, nil), nil
	})
}

func numericSeries(_ *site, a args) (any, error) {
	for i := range a {
		if a.numeric(i).Form != apd.Finite {
			return nil, invalidParameter("%s cannot be %s", [...]string{"start value", "stop value", "step size"}[i], a[i])
		}
	}
	step := optional(a, 2, one)
	distance, err := subtractNumerics(a.numeric(1), a.numeric(0))
	if err != nil {
		return nil, err
	}
	var count float64
	if steps, err := quotient(distance, absNumeric(step), 0); err == nil {
		count = approximate(steps)
	}
	width := max(a.numeric(0).NumDigits(), a.numeric(1).NumDigits(), step.NumDigits()) + int64(scaleOf(step))
	if count*float64(step.Sign())*float64(width) > 4*maxBytes {
		return nil, tooLarge()
	}
	return series(types.Numeric, a, count, float64(step.Sign()), func(v any) (any, error) { return addNumerics(v.(*apd.Decimal), step) })
}

func timestampSeries(s *site, a args) (any, error) {
	step, zone := a.interval(2), zoneOf(s.typeOf(0), s.env)
	size := (float64(step.Months)*daysPerMonth+float64(step.Days))*value.Day + float64(step.Micros)
	if !a.timestamp(0).IsFinite() && size != 0 && value.Compare(types.Timestamp, a[0], a[1])*cmp.Compare(size, 0) <= 0 {
		return nil, tooManyRows()
	}
	return series(types.Timestamp, a, float64(a.timestamp(1))-float64(a.timestamp(0)), size, func(v any) (any, error) {
		return shiftTimestamp(v.(value.Timestamp), step, 1, zone)
	})
}
