package builtin

import (
	"bytes"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var zones = []string{"America/New_York", "UTC", "Asia/Kathmandu", "Australia/Lord_Howe"}

// signatureTest is one registered signature, which for an operator differs from its function's.
type signatureTest struct {
	name string
	fn   *types.Function
}

func (c signatureTest) isOperator() bool { return c.name != c.fn.Name }

// fill chooses the pool of each argument from a line of calls.txt, if the line fits.
func (c signatureTest) fill(names []string, pools map[string]*pool) (chosen []*pool, fits bool) {
	count := len(c.fn.Args)
	if c.fn.Variadic != nil && !c.isOperator() {
		count = max(count, len(names))
	}
	for i := range count {
		declared := c.fn.Args[min(i, len(c.fn.Args)-1)]
		p := pools[declared.Name]
		if i < len(names) && names[i] != "*" {
			p = pools[names[i]]
		}
		if p == nil || !accepts(declared, p.t) {
			return nil, false
		}
		chosen = append(chosen, p)
	}
	return chosen, true
}

func accepts(declared, t *types.Type) bool {
	switch declared.Name {
	case "any", "anyelement":
		return true
	case "anyarray", "anycompatiblearray":
		return t.Elem != nil
	case "anynonarray", "anycompatible":
		return t.Elem == nil
	}
	return declared == t
}

func (c signatureTest) expression(count int) string {
	params := make([]string, count)
	for i := range params {
		params[i] = fmt.Sprintf("$%d", i+1)
	}
	if c.isOperator() {
		return strings.Join(slices.Insert(params, count-1, c.name), " ")
	}
	return fmt.Sprintf("%s.%q(%s)", c.fn.Schema, c.name, strings.Join(params, ", "))
}

func (c signatureTest) bind(env *value.Env) func([]types.Spec, *types.Type) *Call {
	return func(specs []types.Spec, result *types.Type) *Call {
		if result.IsRecord() {
			fields := slices.Clone(c.fn.Outputs)
			if fields[0].Type.Pseudo {
				fields[0].Type = specs[0].Element()
			}
			result = types.RecordOf(fields)
		}
		return Bind(c.fn, specs, result.Plain(), env)
	}
}

func readCalls(t *testing.T) map[string][][]string {
	calls := map[string][][]string{}
	for _, line := range lines(t, "calls.txt") {
		names, arguments, _ := strings.Cut(line, " :")
		for name := range strings.FieldsSeq(names) {
			for choice := range strings.SplitSeq(arguments, ";") {
				calls[name] = append(calls[name], strings.Fields(choice))
			}
		}
	}
	return calls
}

func TestEverySignatureAgreesWithPostgreSQL(t *testing.T) {
	pools, calls := readPools(t), readCalls(t)
	var oracles []oracle
	for _, zone := range zones {
		oracles = append(oracles, newOracle(t, zone))
	}
	for _, signature := range registered(t) {
		name, _, _ := strings.Cut(signature, "(")
		c := signatureTest{name, resolve(signature)}
		if c.fn.Name == "row_to_json" || strings.Contains(c.fn.Name, "_to_record") {
			continue // an unnamed record cannot be a parameter or a result: see TestRecordsBecomeJSON and test/sql
		}
		t.Run(signature, func(t *testing.T) {
			agreed := 0
			for _, chosen := range c.cases(calls[name], pools) {
				zoned := strings.Contains(signature+c.fn.Result.Name, "timestamptz")
				for _, o := range oracles[:choose(zoned, len(oracles), 1)] {
					agreed += o.compare(t, c.expression(len(chosen)), chosen, c.bind(o.env))
				}
			}
			if agreed == 0 {
				t.Error("no case gives a value")
			}
		})
	}
}

// cases are the lines that fit, or else the pools named after the argument types.
func (c signatureTest) cases(calls [][]string, pools map[string]*pool) (cases [][]*pool) {
	for _, names := range calls {
		chosen, fits := c.fill(names, pools)
		if fits && !slices.ContainsFunc(cases, func(other []*pool) bool { return slices.Equal(other, chosen) }) {
			cases = append(cases, chosen)
		}
	}
	if chosen, fits := c.fill(nil, pools); fits && cases == nil {
		return [][]*pool{chosen}
	}
	return cases
}

func registered(t *testing.T) (all []string) {
	seen := map[*types.Function]string{}
	for _, functions := range libraries {
		for key := range functions {
			for signature := range signatures(key) {
				fn := resolve(signature)
				if fn == nil || seen[fn] != "" {
					t.Fatalf("%s is not in pg_proc, or is also registered as %q", signature, seen[fn])
				}
				seen[fn] = signature
			}
		}
	}
	return slices.Sorted(maps.Values(seen))
}

func TestEveryCastAgreesWithPostgreSQL(t *testing.T) {
	pools, o := readPools(t), newOracle(t, zones[0])
	targets := []types.Spec{types.Decimal(5, 2), types.Decimal(3, -1), {Type: types.Varchar, Mod: 7}, {Type: types.BPChar, Mod: 9},
		{Type: types.Timestamp, Mod: 0}, {Type: types.Time, Mod: 2}, {Type: types.Interval, Mod: 3080<<16 | 0xffff}, {Type: types.Varchar.Array, Mod: 5}}
	var sources []*pool
	for _, name := range slices.Sorted(maps.Keys(pools)) {
		if p := pools[name]; p.t.Name == name {
			sources, targets = append(sources, p), append(targets, p.t.Plain())
		}
	}
	for _, from := range sources {
		for _, to := range targets {
			call, expression := Cast(from.t.Plain(), to, o.env), "$1::"+to.String()
			_, err := o.conn.Prepare(t.Context(), "", "SELECT "+expression, []uint32{from.t.OID})
			switch {
			case value.IsVector(from.t) || value.IsVector(to.Type): // arrays that count from 0
			case (call == nil) != (err != nil):
				t.Errorf("%s to %s: implemented is %t, and PostgreSQL says %v", from.t, to, call != nil, err)
			case call != nil:
				o.compare(t, expression, []*pool{from}, func([]types.Spec, *types.Type) *Call { return call })
			}
		}
	}
}

func TestRecordsBecomeJSON(t *testing.T) {
	pools, o := readPools(t), newOracle(t, zones[0])
	for _, signature := range []string{"row_to_json(record)", "row_to_json(record,bool)", "to_jsonb(anyelement)", "concat(any)"} {
		fn := types.FunctionBySignature(signature)
		expression := fn.Name + "(ROW($1, $2, $3)" + choose(len(fn.Args) > 1, ", true)", ")")
		o.compare(t, expression, []*pool{pools["text"], pools["_int4"], pools["timestamptz"]}, func(specs []types.Spec, result *types.Type) *Call {
			record := types.RecordOf([]types.Field{{Name: "f1", Type: specs[0]}, {Name: "f2", Type: specs[1]}, {Name: "f3", Type: specs[2]}})
			call := Bind(fn, []types.Spec{record.Plain(), types.Bool.Plain()}[:len(fn.Args)], result.Plain(), o.env)
			return &Call{Result: call.Result, Run: func(a []any) (any, error) { return call.Run([]any{value.Record(a), true}[:len(fn.Args)]) }}
		})
	}
}

func TestKeysCompareAsJSONBDoes(t *testing.T) {
	pools, o := readPools(t), newOracle(t, "UTC")
	key := Bind(JSONBKey, []types.Spec{types.JSONB.Plain()}, types.Bytea.Plain(), o.env)
	documents := &pool{t: types.JSONB, values: slices.Clone(pools["jsonb"].values)}
	for text := range strings.FieldsSeq(`0 0.00 1 1.0 10 9.99 0.01 -1 -1.5 -10 -0.01 "" "a" "ab" true false null [] [[]] [1] [1.0] {}`) {
		documents.values = append(documents.values, text)
	}
	o.compare(t, "sign(jsonb_cmp($1, $2))::int", []*pool{documents, documents}, func([]types.Spec, *types.Type) *Call {
		return &Call{Result: types.Int4.Plain(), Strict: true, Run: func(a []any) (any, error) {
			left, _ := key.Run(a[:1])
			right, err := key.Run(a[1:])
			return int64(bytes.Compare(left.([]byte), right.([]byte))), err
		}}
	})
}

func TestTranslatedRegexpsMatchTheSameTexts(t *testing.T) {
	pools, o := readPools(t), newOracle(t, "UTC")
	o.compare(t, "regexp_like($1, $2, $3)", []*pool{pools["subject"], pools["regexp"], pools["flags"]}, func([]types.Spec, *types.Type) *Call {
		return &Call{Result: types.Bool.Plain(), Strict: true, Run: func(a []any) (any, error) {
			pattern, err := TranslateRegexp(a[1].(string), a[2].(string))
			if err != nil {
				return nil, err
			}
			return regexp.MatchString(pattern, a[0].(string))
		}}
	})
}

func TestWhatCannotBeAnsweredIsRefused(t *testing.T) {
	for _, pattern := range []string{`(a)\1`, `a(?=b)`, `(?<!a)b`, `\mword\M`, `(?e)a`, `((a{200}){200})`} {
		if _, err := TranslateRegexp(pattern, ""); sqlerr.Code(err) != "0A000" {
			t.Errorf("%s gives %v", pattern, err)
		}
	}
	const huge = int64(1<<31 - 1)
	for signature, a := range map[string][]any{
		"repeat(text,int4)": {"ab", huge}, "lpad(text,int4)": {"a", huge}, "format(text,any)": {"%2000000000s", "a"},
		"generate_series(int4,int4)": {int64(1), huge}, "array_fill(anyelement,_int4)": {"a", value.Array{huge, huge}},
		"textlike(text,text)":     {strings.Repeat("a", 1e6), "%" + strings.Repeat("a", 1e4) + "b"},
		"textregexeq(text,text)":  {strings.Repeat("a", 1e6), strings.Repeat("a?", 1e4) + "b"},
		"replace(text,text,text)": {strings.Repeat("a", 1e5), "a", strings.Repeat("b", 1e5)},
	} {
		fn := types.FunctionBySignature(signature)
		call := Bind(fn, slices.Repeat([]types.Spec{types.Text.Plain()}, len(a)), types.Text.Plain(), value.Standard)
		if _, err := call.Run(a); sqlerr.Code(err) != tooLargeCode {
			t.Errorf("%s gives %v", signature, err)
		}
	}
}
