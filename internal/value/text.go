package value

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"strings"

	"github.com/cockroachdb/apd/v3"

	"portico/internal/types"
)

// Text is what t's output function gives for a value that is not NULL.
func Text(t *types.Type, v any, env *Env) string {
	if text, ok := v.(string); ok {
		return text
	}
	return string(AppendText(nil, t, v, env))
}

// AppendText writes Text. NULL writes nothing.
func AppendText(buf []byte, t *types.Type, v any, env *Env) []byte {
	switch v := v.(type) {
	case string:
		return append(buf, v...)
	case bool:
		return append(buf, strconv.FormatBool(v)[0])
	case int64:
		return appendInteger(buf, t, v, env)
	case float64:
		return AppendFloat(buf, v, int(t.Len)*8, env)
	case *apd.Decimal:
		return appendNumeric(buf, v)
	case []byte:
		return AppendBytea(buf, v)
	case UUID:
		return AppendUUID(buf, v)
	case Date:
		return AppendDate(buf, v)
	case Time:
		return AppendTime(buf, v)
	case TimeTZ:
		return appendOffset(AppendTime(buf, v.Time), v.Offset)
	case Timestamp:
		if t == types.TimestampTZ {
			return AppendTimestampTZ(buf, v, env)
		}
		return AppendTimestamp(buf, v)
	case Interval:
		return AppendInterval(buf, v, env)
	case Array:
		return appendArray(buf, t, v, env)
	case Record:
		return appendRecord(buf, t, v, env)
	}
	return buf
}

func appendInteger(buf []byte, t *types.Type, n int64, env *Env) []byte {
	switch {
	case t.IsObjectName() && n == 0:
		return append(buf, '-')
	case t.IsObjectName() && env.Objects != nil:
		return append(buf, env.Objects.Name(t, n)...)
	}
	return strconv.AppendInt(buf, n, 10)
}

// AppendBytea writes a bytea in the hex format.
func AppendBytea(buf, data []byte) []byte { return hex.AppendEncode(append(buf, `\x`...), data) }

// AppendUUID writes a uuid.
func AppendUUID(buf []byte, id UUID) []byte {
	buf = hex.AppendEncode(buf, id[:4])
	for i := 4; i < 10; i += 2 {
		buf = hex.AppendEncode(append(buf, '-'), id[i:i+2])
	}
	return hex.AppendEncode(append(buf, '-'), id[10:])
}

var (
	elementEscapes = strings.NewReplacer(`"`, `\"`, `\`, `\\`)
	fieldEscapes   = strings.NewReplacer(`"`, `""`, `\`, `\\`)
)

// IsVector reports whether t is int2vector or oidvector, which count from 0 and are written without braces.
func IsVector(t *types.Type) bool { return t == types.Int2Vector || t == types.OIDVector }

func appendArray(buf []byte, t *types.Type, array Array, env *Env) []byte {
	opening, separator, closing := "{", byte(','), "}"
	if IsVector(t) {
		opening, separator, closing = "", ' ', ""
	}
	buf = append(buf, opening...)
	for i, v := range array {
		if i > 0 {
			buf = append(buf, separator)
		}
		if inner, nested := v.(Array); nested && !IsVector(t.Elem) {
			buf = appendArray(buf, t, inner, env)
			continue
		}
		start := len(buf)
		buf = AppendText(buf, t.Elem, v, env)
		if text := buf[start:]; v == nil {
			buf = append(buf, "NULL"...)
		} else if len(text) == 0 || bytes.ContainsAny(text, `{},"\`+Whitespace) || bytes.EqualFold(text, []byte("null")) {
			buf = quoteFrom(buf, start, elementEscapes)
		}
	}
	return append(buf, closing...)
}

func appendRecord(buf []byte, t *types.Type, record Record, env *Env) []byte {
	buf = append(buf, '(')
	for i, v := range record {
		if i > 0 {
			buf = append(buf, ',')
		}
		start := len(buf)
		buf = AppendText(buf, t.Fields[i].Type.Type, v, env)
		if text := buf[start:]; v != nil && (len(text) == 0 || bytes.ContainsAny(text, `(),"\`+Whitespace)) {
			buf = quoteFrom(buf, start, fieldEscapes)
		}
	}
	return append(buf, ')')
}

func quoteFrom(buf []byte, start int, escapes *strings.Replacer) []byte {
	text := escapes.Replace(string(buf[start:]))
	return append(append(append(buf[:start], '"'), text...), '"')
}
