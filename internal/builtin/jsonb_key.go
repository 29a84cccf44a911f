package builtin

import (
	bigendian "encoding/binary"
	"slices"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
	"portico/internal/value"
)

// JSONBKey is a function that PostgreSQL lacks. Its results compare, byte by byte, as their arguments do.
var JSONBKey = &types.Function{
	Name: "jsonb_key", Signature: "jsonb_key(jsonb)", Kind: types.Scalar, Volatility: types.Immutable, Strict: true,
	Args: []*types.Type{types.JSONB}, Result: types.Bytea,
}

var jsonbKey = onJSON(func(_ *site, j value.JSON, _ args) (any, error) {
	if j.Kind() == "array" && len(j.Items) == 0 { // at the top, PostgreSQL puts it before everything
		return []byte{}, nil
	}
	return appendKey(nil, j)
})

var kindsInOrder = []string{"null", "string", "number", "boolean", "array", "object"}

// appendKey writes bytes that are never the start of another value's.
func appendKey(key []byte, j value.JSON) (_ []byte, err error) {
	key = append(key, byte(slices.Index(kindsInOrder, j.Kind())))
	switch j.Kind() {
	case "string":
		text, err := j.Unquote()
		return append(append(key, text...), 0), err
	case "number":
		number, _, err := apd.NewFromString(j.Text)
		if err != nil {
			return nil, outOfRange("value overflows numeric format")
		}
		return appendNumberKey(key, number), nil
	case "null", "boolean":
		return append(key, j.Text[0]), nil
	}
	key = bigendian.BigEndian.AppendUint32(key, uint32(len(j.Items)))
	for i := 0; i < len(j.Items) && err == nil; i++ {
		if j.Keys != nil {
			key, err = appendKey(key, j.Keys[i])
		}
		if err == nil {
			key, err = appendKey(key, j.Items[i])
		}
	}
	return key, err
}

func appendNumberKey(key []byte, number *apd.Decimal) []byte {
	if key = append(key, byte(1+number.Sign())); number.IsZero() {
		return key
	}
	start := len(key)
	key = bigendian.BigEndian.AppendUint32(key, uint32(1<<31+number.NumDigits()+int64(number.Exponent)))
	key = append(append(key, strings.TrimRight(number.Coeff.String(), "0")...), 0)
	for i := start; number.Negative && i < len(key); i++ {
		key[i] = ^key[i]
	}
	return key
}
