package bind

import (
	"regexp"
	"slices"
	"strings"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// harmless are the functions that PostgreSQL does not mark immutable, but that read nothing
// beyond their arguments, the session's formats, the clock and a random source.
var harmless = wordSet(`
	age date_part date_trunc extract generate_series make_timestamptz overlaps timezone timestamptz to_char to_date to_number to_timestamp
	array_to_string concat concat_ws convert convert_from convert_to format length quote_literal quote_nullable
	array_to_json row_to_json to_json to_jsonb json_build_array json_build_object jsonb_build_array jsonb_build_object
	json_agg jsonb_agg json_object_agg json_to_record json_to_recordset jsonb_to_record jsonb_to_recordset
	jsonb_path_exists_tz jsonb_path_match_tz jsonb_path_query_tz jsonb_path_query_array_tz jsonb_path_query_first_tz
	to_tsvector json_to_tsvector jsonb_to_tsvector to_tsquery plainto_tsquery phraseto_tsquery websearch_to_tsquery ts_headline
	random gen_random_uuid clock_timestamp`)

// inquisitive are marked immutable, but look objects up by OID or describe the server.
var inquisitive = wordSet(`acldefault makeaclitem satisfies_hash_partition ts_parse ts_token_type`)

// machinery matches the functions behind aggregates, indexes and types. They trust their caller for their state,
// and none is meant for queries. It also matches those that hand a client's text to libxml.
var machinery = regexp.MustCompile(`(_accum|_inv|_combine|_transfn|_statefunc|_avg|_sum|larger|smaller|typmodin|equalimage|_canonical|_validator)$|` +
	`^(float8_|int8inc|int8dec|gin_|spg_|xml|xpath)`)

var textSearchConfigs = wordSet(`simple danish dutch english finnish french german hungarian italian norwegian
	portuguese romanian russian spanish swedish turkish`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// IsPure reports whether a warehouse may evaluate fn: it changes nothing, and its result says nothing of the warehouse.
func IsPure(fn *types.Function) bool {
	internal := func(t *types.Type) bool {
		return t.Pseudo && !isPolymorphic(t) && t != types.Any && !t.IsRecord() || t.IsObjectName() && t.Name != "regconfig"
	}
	switch {
	case internal(fn.Result) || fn.Result.IsObjectName() || slices.ContainsFunc(fn.Args, internal) || inquisitive[fn.Name] || machinery.MatchString(fn.Name):
		return false
	case strings.HasPrefix(fn.Name, "pg_"):
		return strings.HasPrefix(fn.Name, "pg_size_")
	case fn.Name == "age":
		return fn.Result == types.Interval
	}
	return fn.Volatility == types.Immutable || harmless[fn.Name]
}

// admit lets a call through if it is pure or Portico's own.
func (b *binder) admit(call *plan.Call, at int32) {
	fn := call.Func
	switch {
	case b.System != nil && b.System.Implements(fn) || fn.Schema != systemSchema && IsPure(fn):
		b.query.SystemUse = "function " + fn.Name
	case !IsPure(fn):
		b.refuse(at, "function %s", fn.Name)
	}
}

// isTextSearchConfig reports whether e names a configuration that every PostgreSQL has.
func isTextSearchConfig(e plan.Expr) bool {
	literal, ok := e.(*plan.Const)
	if !ok || literal.Type.Type != types.Unknown {
		return false
	}
	name, _ := literal.Value.(string)
	return textSearchConfigs[name]
}
