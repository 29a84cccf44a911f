// Package settings is the allowlist of run-time settings, and one session's values for them.
package settings

import (
	"math"
	"slices"
	"strconv"
	"strings"
)

// The settings that the session itself acts on or guards.
const (
	Deployment           = "portico.deployment"
	Role                 = "role"
	SessionAuthorization = "session_authorization"
	Isolation            = "transaction_isolation"
	ReadOnly             = "transaction_read_only"
	Deferrable           = "transaction_deferrable"
	ApplicationName      = "application_name"
	SearchPath           = "search_path"
)

// MaxConnections is the most sessions that one Portico serves.
const MaxConnections = 10_000

// Definition is a setting that Portico knows.
type Definition struct {
	Name        string
	Default     string
	Description string
	Kind
	// Reported settings are sent to the client at login and whenever they change.
	Reported bool
}

// Writable is false for a fact about the server.
func (d *Definition) Writable() bool { return d.normalize != nil }

// ofTransaction reports whether the setting lasts one transaction, which takes it from default_<name>.
func (d *Definition) ofTransaction() bool {
	return d.Name == Isolation || d.Name == ReadOnly || d.Name == Deferrable
}

// All lists the definitions in order of name. Callers must not change them.
func All() []*Definition { return all }

// Find looks a name up in any case, or returns nil.
func Find(name string) *Definition { return byName[strings.ToLower(name)] }

var all, byName = index(slices.Concat(honoured(), pinned(), facts(), inert()))

func index(definitions []*Definition) ([]*Definition, map[string]*Definition) {
	slices.SortFunc(definitions, func(a, b *Definition) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
	names := map[string]*Definition{}
	for _, d := range definitions {
		names[strings.ToLower(d.Name)] = d
	}
	return definitions, names
}

func honoured() []*Definition {
	levels := oneOf("serializable", "repeatable read", "read committed", "read uncommitted")
	severities := oneOf("debug5", "debug4", "debug3", "debug2", "debug1", "debug", "log", "info", "notice", "warning", "error")
	return []*Definition{
		{ApplicationName, "", "The client's name for itself.", text(printable), true},
		{"client_encoding", "UTF8", "The encoding of the client's text.", text(encoding), true},
		{"client_min_messages", "notice", "The least severe message that the client is sent.", severities, false},
		{"DateStyle", "ISO, MDY", "How dates are written, and the order in which their fields are read.", text(dateStyle), true},
		{"default_" + Deferrable, "off", "Whether new transactions are deferrable.", boolean, false},
		{"default_" + Isolation, "read committed", "The isolation level of new transactions.", levels, false},
		{"default_" + ReadOnly, "off", "Whether new transactions are read-only.", boolean, true},
		{"extra_float_digits", "1", "Adjusts the digits written for floating-point values.", integer(-15, 3, nil), false},
		{"idle_in_transaction_session_timeout", "0", "Ends a session that idles this long in a transaction.", duration, false},
		{"idle_session_timeout", "0", "Ends a session that idles this long outside a transaction.", duration, false},
		{"IntervalStyle", "postgres", "How intervals are written.",
			oneOf("postgres", "postgres_verbose", "sql_standard", "iso_8601").only("postgres", "iso_8601"), true},
		{Deployment, "", "The deployment whose tables are read.", anyText, false},
		{Role, "none", "The current role.", anyText, false},
		{SearchPath, "public, datasets", "The schemas in which unqualified names are sought.", text(schemaList), false},
		{SessionAuthorization, "", "The session's user.", anyText, true},
		{"statement_timeout", "0", "Cancels a statement that runs this long.", duration, false},
		{"TimeZone", "UTC", "The time zone in which timestamps are read and written.", text(timeZone), true},
		{Deferrable, "off", "Whether this transaction is deferrable.", boolean, false},
		{Isolation, "read committed", "The isolation level of this transaction.", levels, false},
		{ReadOnly, "off", "Whether this transaction is read-only.", boolean, false},
	}
}

// pinned settings would change answers at any other value.
func pinned() []*Definition {
	locale := anyText.only("C.UTF-8", "C", "POSIX")
	return []*Definition{
		{"array_nulls", "on", "Whether NULL in an array's text is a null.", boolean.only("on"), false},
		{"backslash_quote", "safe_encoding", `Whether \' may stand for a quote.`, oneOf("safe_encoding", "on", "off").only("safe_encoding", "on"), false},
		{"bytea_output", "hex", "How bytea is written.", oneOf("hex", "escape").only("hex"), false},
		{"lc_monetary", "C.UTF-8", "The locale of amounts of money.", locale, false},
		{"lc_numeric", "C.UTF-8", "The locale of formatted numbers.", locale, false},
		{"lc_time", "C.UTF-8", "The locale of formatted dates.", locale, false},
		{"quote_all_identifiers", "off", "Whether generated SQL quotes every name.", boolean.only("off"), false},
		{"row_security", "on", "Whether policies filter rows.", boolean.only("on"), false},
		{"standard_conforming_strings", "on", "Whether a backslash in '...' is an ordinary character.", boolean.only("on"), true},
		{"timezone_abbreviations", "Default", "The set of time zone abbreviations.", anyText.only("Default"), false},
		{"transform_null_equals", "off", "Whether = NULL means IS NULL.", boolean.only("off"), false},
		{"xmlbinary", "base64", "How bytea is written in XML.", oneOf("base64", "hex").only("base64"), false},
		{"xmloption", "content", "Whether XML text is a document or a fragment.", oneOf("content", "document").only("content"), false},
	}
}

func facts() []*Definition {
	flag, number, word := Kind{Type: "bool"}, Kind{Type: "integer"}, Kind{Type: "string"}
	return []*Definition{
		{"block_size", "8192", "The size of a disk block.", number, false},
		{"in_hot_standby", "off", "Whether the server is a standby.", flag, true},
		{"integer_datetimes", "on", "Whether times are held as integers.", flag, true},
		{"is_superuser", "off", "Whether the user is a superuser.", flag, true},
		{"lc_collate", "C.UTF-8", "The locale of text's order.", word, false},
		{"lc_ctype", "C.UTF-8", "The locale of character classes.", word, false},
		{"max_connections", strconv.Itoa(MaxConnections), "The most sessions at one time.", number, false},
		{"max_function_args", "100", "The most arguments of a function.", number, false},
		{"max_identifier_length", "63", "The most bytes in a name.", number, false},
		{"max_index_keys", "32", "The most columns in an index.", number, false},
		{"max_prepared_transactions", "0", "The most prepared transactions.", number, false},
		{"server_encoding", "UTF8", "The encoding of the server's text.", word, true},
		{"server_version", "15.0 (Portico)", "The version of PostgreSQL that Portico answers as.", word, true},
		{"server_version_num", "150000", "The same version, as a number.", number, false},
	}
}

// inert settings are checked and shown, but tune machinery that Portico does not have.
func inert() []*Definition {
	var definitions []*Definition
	add := func(kind Kind, initial, names string) {
		for name := range strings.FieldsSeq(names) {
			definitions = append(definitions, &Definition{name, initial, "Accepted for compatibility; has no effect.", kind, false})
		}
	}
	add(boolean, "on", `check_function_bodies enable_async_append enable_bitmapscan enable_gathermerge enable_hashagg
		enable_hashjoin enable_incremental_sort enable_indexonlyscan enable_indexscan enable_material enable_memoize
		enable_mergejoin enable_nestloop enable_parallel_append enable_parallel_hash enable_partition_pruning
		enable_seqscan enable_sort enable_tidscan escape_string_warning geqo parallel_leader_participation synchronize_seqscans`)
	add(boolean, "off", "enable_partitionwise_aggregate enable_partitionwise_join jit")
	add(duration, "0", "lock_timeout tcp_user_timeout client_connection_check_interval")
	add(integer(0, math.MaxInt32, seconds), "0", "tcp_keepalives_idle tcp_keepalives_interval")
	add(integer(0, math.MaxInt32, nil), "0", "tcp_keepalives_count")
	add(integer(64, math.MaxInt32, kilobytes), "4MB", "work_mem")
	add(integer(64, math.MaxInt32, kilobytes), "8MB", "temp_buffers")
	add(integer(64, math.MaxInt32, kilobytes), "64MB", "maintenance_work_mem")
	add(integer(8, math.MaxInt32, kilobytes), "4GB", "effective_cache_size")
	add(integer(1, math.MaxInt32, nil), "8", "from_collapse_limit join_collapse_limit")
	add(integer(1, 10000, nil), "100", "default_statistics_target")
	add(integer(0, 1024, nil), "2", "max_parallel_workers_per_gather")
	add(integer(0, 0, nil), "0", "ssl_renegotiation_limit")
	add(cost, "0.1", "cursor_tuple_fraction parallel_tuple_cost")
	add(cost, "0.01", "cpu_tuple_cost")
	add(cost, "1", "seq_page_cost")
	add(cost, "4", "random_page_cost")
	add(cost, "1000", "parallel_setup_cost")
	add(oneOf("auto", "force_generic_plan", "force_custom_plan"), "auto", "plan_cache_mode")
	add(oneOf("local", "remote_write", "remote_apply", "on", "off"), "on", "synchronous_commit")
	add(oneOf("partition", "on", "off"), "partition", "constraint_exclusion")
	add(anyText, "", "default_tablespace temp_tablespaces")
	add(anyText, "heap", "default_table_access_method")
	add(anyText, "C.UTF-8", "lc_messages")
	return definitions
}
