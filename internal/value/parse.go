package value

import (
	"encoding/hex"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
)

// Whitespace is what PostgreSQL's input functions skip.
const Whitespace = " \t\n\r\v\f"

const maxNameBytes = 63

// form groups the types that are read and written alike.
type form uint8

const (
	opaqueForm form = iota
	boolForm
	integerForm
	oidForm
	objectForm
	floatForm
	numericForm
	textForm
	nameForm
	charForm
	jsonForm
	jsonbForm
	byteaForm
	uuidForm
	dateForm
	timeForm
	timeTZForm
	timestampForm
	timestampTZForm
	intervalForm
	vectorForm
	arrayForm
	recordForm
)

var forms = func() map[*types.Type]form {
	byType := map[*types.Type]form{}
	for f, names := range map[form]string{
		boolForm: "bool", integerForm: "int2 int4 int8", oidForm: "oid xid cid", floatForm: "float4 float8", numericForm: "numeric",
		textForm: "text varchar bpchar unknown cstring pg_node_tree aclitem void", nameForm: "name", charForm: "char",
		jsonForm: "json", jsonbForm: "jsonb", byteaForm: "bytea", uuidForm: "uuid", dateForm: "date", timeForm: "time",
		timeTZForm: "timetz", timestampForm: "timestamp", timestampTZForm: "timestamptz", intervalForm: "interval",
		vectorForm: "int2vector oidvector",
	} {
		for name := range strings.FieldsSeq(names) {
			byType[types.Named(name)] = f
		}
	}
	return byType
}()

func formOf(t *types.Type) form {
	switch f := forms[t]; {
	case f != opaqueForm:
		return f
	case t.IsRecord():
		return recordForm
	case t.IsObjectName():
		return objectForm
	case t.Elem != nil && !IsOpaque(t.Elem):
		return arrayForm
	}
	return opaqueForm
}

// IsOpaque reports whether a value of t is only its text. So is that of an array of such a type.
func IsOpaque(t *types.Type) bool { return formOf(t) == opaqueForm }

// Parse is t's input function.
func Parse(t *types.Type, text string, env *Env) (any, error) { return ParseSpec(t.Plain(), text, env) }

// ParseSpec is Parse, but reads and cuts an interval by the fields that s declares. Other modifiers are left to Fit.
func ParseSpec(s types.Spec, text string, env *Env) (any, error) {
	if err := CheckEncoding(text); err != nil {
		return nil, err
	}
	return nilOnError(parse(s, text, env))
}

func nilOnError(v any, err error) (any, error) {
	if err != nil {
		return nil, err
	}
	return v, nil
}

func parse(s types.Spec, text string, env *Env) (any, error) {
	switch t := s.Type; formOf(t) {
	case boolForm:
		return parseBool(text)
	case integerForm, oidForm:
		return parseInteger(t, text)
	case objectForm:
		return parseObject(t, text, env)
	case floatForm:
		return parseFloat(t, text)
	case numericForm:
		return parseNumeric(text)
	case nameForm:
		return TruncateName(text), nil
	case charForm:
		return parseChar(text), nil
	case jsonForm:
		_, err := ParseJSON(text)
		return text, err
	case jsonbForm:
		return NormalizeJSON(text)
	case byteaForm:
		return parseBytea(text)
	case uuidForm:
		return parseUUID(text)
	case dateForm, timeForm, timeTZForm, timestampForm, timestampTZForm:
		return parseMoment(t, text, env)
	case intervalForm:
		return parseInterval(s, text)
	case vectorForm:
		return parseVector(t, text)
	case arrayForm:
		return parseArray(s.Element(), text, env)
	case recordForm:
		return nil, sqlerr.Unsupported("input of anonymous composite types")
	}
	return text, nil
}

// CheckEncoding refuses what no PostgreSQL text can hold.
func CheckEncoding(text string) error {
	if utf8.ValidString(text) && strings.IndexByte(text, 0) < 0 {
		return nil
	}
	for {
		r, size := utf8.DecodeRuneInString(text)
		if r == 0 || r == utf8.RuneError && size == 1 {
			return sqlerr.New(pgerrcode.CharacterNotInRepertoire, `invalid byte sequence for encoding "UTF8": 0x%02x`, text[0])
		}
		text = text[size:]
	}
}

// TruncateName cuts text to the length of an identifier.
func TruncateName(text string) string {
	if len(text) <= maxNameBytes {
		return text
	}
	return strings.ToValidUTF8(text[:maxNameBytes], "")
}

func parseBool(text string) (bool, error) {
	word := strings.ToLower(strings.Trim(text, Whitespace))
	abbreviates := func(full string) bool { return strings.HasPrefix(full, word) }
	switch {
	case word == "":
	case word == "1", word == "on", abbreviates("true"), abbreviates("yes"):
		return true, nil
	case word == "0", word == "of", word == "off", abbreviates("false"), abbreviates("no"):
		return false, nil
	}
	return false, invalidSyntax(types.Bool, text)
}

func parseObject(t *types.Type, text string, env *Env) (int64, error) {
	switch {
	case text == "-":
		return 0, nil
	case isDigits(text):
		return parseInteger(types.OID, text)
	case env.Objects == nil:
		return 0, sqlerr.Unsupported("a name of type %s here", t)
	}
	return env.Objects.OID(t, text)
}

// parseChar gives the text of the first byte, which is an octal escape beyond ASCII.
func parseChar(text string) string {
	if b, ok := octalEscape(text); ok && len(text) == 4 {
		return CharOf(b)
	}
	return CharOf((text + "\x00")[0])
}

// CharOf is the "char" that holds a byte.
func CharOf(b byte) string {
	switch {
	case b == 0:
		return ""
	case b >= utf8.RuneSelf:
		return `\` + strconv.FormatUint(uint64(b), 8)
	}
	return string(rune(b))
}

// ByteOf is the byte that a "char" holds.
func ByteOf(char string) byte {
	if b, ok := octalEscape(char); ok {
		return b
	}
	return (char + "\x00")[0]
}

func octalEscape(text string) (byte, bool) {
	if len(text) < 4 || text[0] != '\\' {
		return 0, false
	}
	b, err := strconv.ParseUint(text[1:4], 8, 8)
	return byte(b), err == nil
}

func parseBytea(text string) ([]byte, error) {
	if digits, ok := strings.CutPrefix(text, `\x`); ok {
		return DecodeHex(digits)
	}
	return DecodeEscapes(text)
}

// DecodeHex reads pairs of hexadecimal digits, which whitespace may separate.
func DecodeHex(text string) ([]byte, error) {
	data := make([]byte, 0, len(text)/2)
	for run := range strings.FieldsSeq(text) {
		var err error
		if data, err = hex.AppendDecode(data, []byte(run)); err != nil {
			return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "invalid hexadecimal data: %s", strings.TrimPrefix(err.Error(), "encoding/hex: "))
		}
	}
	return data, nil
}

// DecodeEscapes reads bytea's escape format.
func DecodeEscapes(text string) ([]byte, error) {
	data := make([]byte, 0, len(text))
	for text != "" {
		b, isOctal := octalEscape(text)
		switch {
		case isOctal:
			data, text = append(data, b), text[4:]
		case text[0] != '\\':
			data, text = append(data, text[0]), text[1:]
		case strings.HasPrefix(text, `\\`):
			data, text = append(data, '\\'), text[2:]
		default:
			return nil, sqlerr.New(pgerrcode.InvalidTextRepresentation, "invalid input syntax for type bytea")
		}
	}
	return data, nil
}

func parseUUID(text string) (id UUID, err error) {
	rest := text
	if len(rest) > 1 && rest[0] == '{' && rest[len(rest)-1] == '}' {
		rest = rest[1 : len(rest)-1]
	}
	for i := 0; i < len(id); i += 2 {
		if i > 0 {
			rest = strings.TrimPrefix(rest, "-")
		}
		if n, _ := hex.Decode(id[i:], []byte(rest[:min(4, len(rest))])); n != 2 {
			return id, invalidSyntax(types.UUID, text)
		}
		rest = rest[4:]
	}
	if rest != "" {
		return id, invalidSyntax(types.UUID, text)
	}
	return id, nil
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isDigits(text string) bool { return text != "" && strings.TrimLeft(text, digits) == "" }

const digits = "0123456789"

// span splits text after its leading run of characters from set.
func span(text, set string) (run, rest string) {
	rest = strings.TrimLeft(text, set)
	return text[:len(text)-len(rest)], rest
}
