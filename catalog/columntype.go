package catalog

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"portico/config"
	"portico/internal/types"
)

// columnTypes are the types that a column can have, by every name: those whose values Portico reads and writes itself.
var columnTypes = func() map[string]*types.Type {
	byName := map[string]*types.Type{}
	for _, t := range []*types.Type{
		types.Bool, types.Int2, types.Int4, types.Int8, types.OID, types.Named("xid"), types.Float4, types.Float8, types.Numeric,
		types.Text, types.Varchar, types.BPChar, types.Name, types.Char, types.JSON, types.JSONB, types.Bytea, types.UUID,
		types.Date, types.Time, types.TimeTZ, types.Timestamp, types.TimestampTZ, types.Interval,
	} {
		byName[t.Name], byName[t.SQLName] = t, t
	}
	maps.Copy(byName, map[string]*types.Type{
		"int": types.Int4, "decimal": types.Numeric, "dec": types.Numeric, "char": types.BPChar, "char varying": types.Varchar,
		"string": types.Text, "float": types.Float8, "datetime": types.Timestamp,
	})
	return byName
}()

// otherTypes has advice for names that other systems and CREATE TABLE use.
var otherTypes = map[string]string{
	"double": "double precision", "number": "numeric", "long": "bigint", "tinyint": "smallint", "blob": "bytea", "money": "numeric",
	"serial": "integer", "bigserial": "bigint", "smallserial": "smallint", "nvarchar": "varchar", "int64": "bigint", "float64": "double precision",
}

// intervalMasks has PostgreSQL's mask for each list of fields that may follow `interval`.
var intervalMasks = func() map[string]int32 {
	masks := map[string]int32{}
	fields := []int32{4, 2, 8, 1024, 2048, 4096} // year, month, day, hour, minute, second
	for first := range fields {
		var mask int32
		for _, field := range fields[first:] {
			mask |= field
			if spec, err := types.Interval.With(mask); err == nil {
				masks[spec.String()] = mask
			}
		}
	}
	masks["interval"] = types.AllIntervalFields
	return masks
}()

type parsedType struct {
	spec types.Spec
	err  error
}

func (b *builder) columnType(name config.Name) types.Spec {
	if name.Text == "" && len(b.project.Mistakes) > 0 {
		return types.Spec{}
	}
	parsed, known := b.types[name.Text]
	if !known {
		parsed.spec, parsed.err = parseType(name.Text)
		b.types[name.Text] = parsed
	}
	// A comma inside {...} cuts numeric(10,2) short, which the reader has reported.
	if cutShort := b.project.Partial && strings.Count(name.Text, "(") > strings.Count(name.Text, ")"); parsed.err != nil && !cutShort {
		b.mistake(name, "%v", parsed.err)
	}
	return parsed.spec
}

var typeForm = regexp.MustCompile(`^(?:pg_catalog\.)?([\w" ]+?) ?(?:\( ?(\d{1,9}) ?(?:, ?(-?\d{1,9}) ?)?\))?( with(?:out)? time zone)?((?: ?\[\d*\])+| array(?: ?\[\d+\])?)?$`)

func parseType(text string) (types.Spec, error) {
	match := typeForm.FindStringSubmatch(strings.Join(strings.Fields(strings.ToLower(text)), " "))
	if match == nil {
		return types.Spec{}, fmt.Errorf("%q is not a type; write one such as text, numeric(10,2) or integer[]", text)
	}
	name, isArray := match[1]+match[4], match[5] != ""
	var numbers []int32
	for _, digits := range match[2:4] {
		if n, err := strconv.ParseInt(digits, 10, 32); err == nil {
			numbers = append(numbers, int32(n))
		}
	}
	t := columnTypes[name]
	switch mask, isInterval := intervalMasks[name]; {
	case isInterval && name != "interval" && len(numbers) > 0 && !strings.HasSuffix(name, "second"):
		return types.Spec{}, errors.New("only an interval's seconds take a precision")
	case isInterval && (name != "interval" || len(numbers) > 0):
		t, numbers = types.Interval, append([]int32{mask}, numbers...)
	case t == nil:
		return types.Spec{}, unknownType(text, name)
	case name == "float" && len(numbers) == 1:
		if numbers[0] < 1 || numbers[0] > 53 {
			return types.Spec{}, errors.New("the precision of float must be between 1 and 53 bits")
		}
		if numbers[0] <= 24 {
			t = types.Float4
		}
		numbers = nil
	case (name == "char" || name == "character") && len(numbers) == 0:
		numbers = []int32{1}
	}
	if isArray {
		t = t.Array
	}
	return t.With(numbers...)
}

func unknownType(text, name string) error {
	if instead := otherTypes[name]; instead != "" {
		return fmt.Errorf("a column cannot have type %q; did you mean %q?", text, instead)
	}
	if types.Named(name) != nil {
		return fmt.Errorf("a column cannot have type %q; declare it as text", text)
	}
	return fmt.Errorf("unknown type %q%s", text, config.Advice(name, slices.Sorted(maps.Keys(columnTypes))))
}
