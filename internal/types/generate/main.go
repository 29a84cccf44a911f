// Command generate writes the tables of built-in types, functions, operators, casts and system relations
// from a fresh PostgreSQL server of the advertised version.
package main

import (
	"bytes"
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
)

const majorVersion = "15"

const (
	typeColumns = `t.oid, typname, typnamespace, typlen, typbyval, typtype, typcategory, typispreferred, typdelim, typrelid,
		typsubscript::oid, typelem, typarray, typinput::oid, typoutput::oid, typreceive::oid, typsend::oid,
		typmodin::oid, typmodout::oid, typanalyze::oid, typalign, typstorage, typcollation`
	notRowType      = `typrelid = 0 AND NOT EXISTS (SELECT FROM pg_type e WHERE e.oid = t.typelem AND e.typrelid <> 0)`
	listedFunctions = `pronamespace = 11 OR proname LIKE '\_pg\_%'`
)

var queries = map[string]string{
	"pg_type": `SELECT ` + typeColumns + `, format_type(t.oid, NULL) AS sql_name
		FROM pg_type t WHERE typnamespace = 11 AND ` + notRowType + ` ORDER BY 1`,
	"pg_proc": `SELECT oid, proname, pronamespace, procost, prorows, provariadic, prokind, proleakproof, proisstrict, proretset,
			provolatile, proparallel, prorettype, proargtypes,
			array_to_string(proallargtypes, ' ') AS proallargtypes, array_to_string(proargmodes, ' ') AS proargmodes,
			array_to_string(proargnames, ' ') AS proargnames,
			regexp_replace(pg_get_expr(proargdefaults, 0), '''|::[^,]*', '', 'g') AS defaults
		FROM pg_proc WHERE ` + listedFunctions + ` ORDER BY 1`,
	"pg_aggregate": `SELECT aggfnoid::oid, aggkind, aggnumdirectargs, aggtransfn::oid, aggfinalfn::oid, aggfinalmodify, aggmfinalmodify,
			aggsortop, aggtranstype FROM pg_aggregate ORDER BY 1`,
	"pg_operator": `SELECT oid, oprname, oprkind, oprcanmerge, oprcanhash, oprleft, oprright, oprresult, oprcom, oprnegate,
			oprcode::oid, oprrest::oid, oprjoin::oid FROM pg_operator ORDER BY 1`,
	"pg_cast":     `SELECT oid, castsource, casttarget, castfunc, castcontext, castmethod FROM pg_cast ORDER BY 1`,
	"pg_keywords": `SELECT word, catcode, barelabel FROM pg_get_keywords() ORDER BY 1`,
	"pg_range":    `SELECT rngtypid, rngsubtype, rngmultitypid, rngcollation, rngsubopc, rngcanonical::oid, rngsubdiff::oid FROM pg_range ORDER BY 1`,

	// The rest serve only pg_catalog and information_schema.
	"domains": `SELECT ` + typeColumns + `, typbasetype, typtypmod FROM pg_type t WHERE typnamespace <> 11 AND ` + notRowType + ` ORDER BY 1`,
	"relations": `SELECT c.oid, nspname, relname, relkind, relisshared, reltype, typarray
		FROM pg_class c JOIN pg_type t ON t.oid = reltype JOIN pg_namespace n ON n.oid = relnamespace ORDER BY 1`,
	"columns": `SELECT attrelid, attname, atttypid, attnotnull FROM pg_attribute JOIN pg_class c ON c.oid = attrelid
		WHERE reltype <> 0 AND attnum > 0 ORDER BY attrelid, attnum`,
	"signatures": `SELECT oid, prolang, pronargs, pronargdefaults, pg_get_function_result(oid) AS result, pg_get_function_arguments(oid) AS arguments,
			nullif(pg_get_function_identity_arguments(oid), pg_get_function_arguments(oid)) AS identity
		FROM pg_proc WHERE ` + listedFunctions + ` ORDER BY 1`,
	"encodings":     `SELECT n AS number, pg_encoding_to_char(n) AS name, pg_encoding_max_length(n) AS longest FROM generate_series(0, 41) n`,
	"pg_am":         `SELECT oid, amname, amhandler::oid, amtype FROM pg_am ORDER BY 1`,
	"pg_collation":  `SELECT oid, collname, collprovider, collencoding, collcollate, collctype FROM pg_collation WHERE collname IN ('default', 'C', 'POSIX', 'ucs_basic') ORDER BY 1`,
	"pg_language":   `SELECT oid, lanname, lanpltrusted, lanvalidator FROM pg_language WHERE NOT lanispl ORDER BY 1`,
	"pg_namespace":  `SELECT oid, nspname FROM pg_namespace ORDER BY 1`,
	"pg_opclass":    `SELECT oid, opcmethod, opcname, opcfamily, opcintype, opcdefault, opckeytype FROM pg_opclass ORDER BY 1`,
	"pg_opfamily":   `SELECT oid, opfmethod, opfname FROM pg_opfamily ORDER BY 1`,
	"pg_tablespace": `SELECT oid, spcname FROM pg_tablespace ORDER BY 1`,
}

func main() {
	if err := generate(context.Background()); err != nil {
		log.Fatal(err)
	}
}

func generate(ctx context.Context) error {
	server, err := pgtest.Start()
	if err != nil {
		return err
	}
	defer server.Stop()
	conn, err := pgconn.Connect(ctx, server.URL("postgres"))
	if err != nil {
		return err
	}
	if version := conn.ParameterStatus("server_version"); version[:2] != majorVersion {
		return fmt.Errorf("the tables describe PostgreSQL %s, and this server is %s", majorVersion, version)
	}
	for name, query := range queries {
		var table bytes.Buffer
		if _, err := conn.CopyTo(ctx, &table, "COPY ("+query+") TO STDOUT (FORMAT csv, HEADER)"); err != nil {
			return fmt.Errorf("%s: %w", name, err)
		}
		if err := os.WriteFile(filepath.Join("tables", name+".csv"), table.Bytes(), 0o644); err != nil {
			return err
		}
	}
	return nil
}
