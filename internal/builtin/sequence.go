package builtin

import (
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// sequenceFunctions work alike on the characters of a text and the bytes of a bytea.
var sequenceFunctions = library{
	"octet_length(text|bpchar|bytea) length(bytea)": unary(func(v any) int64 { return int64(len(sequenceOf(v).data)) }),
	"bit_length(text|bytea)":                        unary(func(v any) int64 { return 8 * int64(len(sequenceOf(v).data)) }),

	"substr(text|bytea,int4) substr(text|bytea,int4,int4) substring(text|bytea,int4) substring(text|bytea,int4,int4)": substring,
	"overlay(text,text,int4) overlay(text,text,int4,int4) overlay(bytea,bytea,int4) overlay(bytea,bytea,int4,int4)":   overlay,

	"strpos(text,text) position(text,text) position(bytea,bytea)": binary(position),
	"btrim(text) btrim(text,text) btrim(bytea,bytea)":             trimmer(true, true),
	"ltrim(text) ltrim(text,text) ltrim(bytea,bytea)":             trimmer(true, false),
	"rtrim(text) rtrim(text,text) rtrim(bytea,bytea)":             trimmer(false, true),
	"||(bytea,bytea)": binary(func(a, b []byte) []byte { return []byte(string(a) + string(b)) }),
}

type sequence struct {
	data    string
	isBytes bool
}

func sequenceOf(v any) sequence {
	if data, ok := v.([]byte); ok {
		return sequence{string(data), true}
	}
	return sequence{data: v.(string)}
}

// holding is a value of q's type.
func (q sequence) holding(data string) any {
	if q.isBytes {
		return []byte(data)
	}
	return data
}

func (q sequence) count(data string) int {
	if q.isBytes {
		return len(data)
	}
	return utf8.RuneCountInString(data)
}

// offset is where the first n items end.
func (q sequence) offset(n int) int {
	if q.isBytes {
		return min(max(n, 0), len(q.data))
	}
	head, _ := value.CutCharacters(q.data, n)
	return len(head)
}

func negativeLength() error {
	return sqlerr.New(pgerrcode.SubstringError, "negative substring length not allowed")
}

func substring(_ *site, a args) (any, error) {
	q, skipped := sequenceOf(a[0]), a.int(1)-1
	switch {
	case len(a) == 2:
		return q.holding(q.data[q.offset(skipped):]), nil
	case a.int(2) < 0:
		return nil, negativeLength()
	}
	return q.holding(q.data[q.offset(skipped):q.offset(skipped+a.int(2))]), nil
}

func overlay(_ *site, a args) (any, error) {
	q, inserted, start := sequenceOf(a[0]), sequenceOf(a[1]).data, a.integer(2)
	if start < 1 {
		return nil, negativeLength()
	}
	end, err := fitInteger(start+optional(a, 3, int64(q.count(inserted))), types.Int4)
	if err != nil {
		return nil, err
	}
	return q.holding(q.data[:q.offset(int(start-1))] + inserted + q.data[q.offset(int(end-1)):]), nil
}

func position(whole, part any) int64 {
	q := sequenceOf(whole)
	if before, _, found := strings.Cut(q.data, sequenceOf(part).data); found {
		return int64(q.count(before)) + 1
	}
	return 0
}

func trimmer(left, right bool) function {
	return func(_ *site, a args) (any, error) {
		q, set := sequenceOf(a[0]), sequenceOf(optional[any](a, 1, " ")).data
		data := q.data
		if q.isBytes {
			data, set = fromLatin1(data), fromLatin1(set)
		}
		data = strings.TrimRight(strings.TrimLeft(data, choose(left, set, "")), choose(right, set, ""))
		if q.isBytes {
			return toLatin1(data)
		}
		return data, nil
	}
}
