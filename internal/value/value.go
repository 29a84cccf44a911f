// Package value holds SQL values in Go, and reads and writes PostgreSQL's text and binary forms of them.
//
// A value is an `any` whose Go type follows from its SQL type:
//
//	NULL                                        nil
//	boolean                                     bool
//	smallint, integer, bigint, oid, xid, reg*   int64
//	real, double precision                      float64
//	numeric                                     *apd.Decimal, whose exponent is minus its display scale
//	text, varchar, char(n), name, "char"        string
//	json, jsonb                                 string; jsonb in its normal form
//	bytea                                       []byte
//	date, time, timetz, interval, uuid          Date, Time, TimeTZ, Interval, UUID
//	timestamp, timestamptz                      Timestamp
//	arrays, int2vector, oidvector               Array
//	rows                                        Record
//
// Every other type is opaque: its value is its text, which only a PostgreSQL warehouse can judge.
package value

import (
	"math"
	"time"

	"portico/internal/types"
)

// Date counts days from 1970-01-01.
type Date int32

// Time counts microseconds from midnight.
type Time int64

// TimeTZ is a time of day at an offset, in seconds east of UTC.
type TimeTZ struct {
	Time   Time
	Offset int32
}

// Timestamp counts microseconds from 1970-01-01 00:00: in UTC for a timestamptz, else on no clock.
type Timestamp int64

// The infinities. Their negatives are the negative infinities, as in DuckDB.
const (
	InfiniteDate      Date      = math.MaxInt32
	InfiniteTimestamp Timestamp = math.MaxInt64
)

// Interval keeps its three parts apart, as PostgreSQL does.
type Interval struct {
	Months, Days int32
	Micros       int64
}

// UUID is a uuid's bytes.
type UUID [16]byte

// Array holds the elements of one dimension. Those of a deeper array are Arrays.
type Array []any

// Record holds a row's fields, in the order of its type's Fields.
type Record []any

// Env is what reading and writing a value depend on. It does not change once it is in use.
type Env struct {
	// Zone is the session's TimeZone. Its String is a name that PostgreSQL reads as the same zone.
	Zone *time.Location
	// DateOrder is MDY, DMY or YMD. Dates are always written in ISO style.
	DateOrder string
	// IntervalStyle is postgres or iso_8601.
	IntervalStyle string
	// ExtraFloatDigits above zero writes the shortest text that reads back exactly.
	ExtraFloatDigits int
	// Now is the transaction's start, for inputs such as 'today'.
	Now func() time.Time
	// Objects gives the reg* types their names.
	Objects ObjectNames
}

// InUTC reports whether the zone goes by one of UTC's names.
func (e *Env) InUTC() bool {
	name := e.Zone.String()
	return name == "UTC" || name == "Etc/UTC" || name == "GMT"
}

// ObjectNames translates between the OID and the name of a regclass, regtype and so on, for one user.
type ObjectNames interface {
	OID(kind *types.Type, name string) (int64, error)
	Name(kind *types.Type, oid int64) string
}

// Standard has PostgreSQL's default styles, in UTC. The text that it writes reads back alike in any Env.
var Standard = &Env{Zone: time.UTC, DateOrder: "MDY", IntervalStyle: "postgres", ExtraFloatDigits: 1, Now: time.Now}
