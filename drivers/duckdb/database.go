package duckdb

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	duck "github.com/duckdb/duckdb-go-bindings"

	"portico/drivers"
	"portico/internal/physical"
	"portico/internal/quote"
)

// pinned are the settings that the printed SQL depends on. They are set before Init and again after it.
const pinned = `
SET GLOBAL autoinstall_known_extensions = false;
SET GLOBAL autoload_known_extensions = false;
SET GLOBAL TimeZone = 'UTC';
SET GLOBAL Calendar = 'gregorian';
SET GLOBAL default_collation = '';
SET GLOBAL ieee_floating_point_ops = false;
SET GLOBAL error_on_division_by_zero = true;
SET GLOBAL scalar_subquery_error_on_multiple_rows = true;
SET GLOBAL integer_division = false;
SET GLOBAL preserve_insertion_order = true;
SET GLOBAL errors_as_json = false;
SET GLOBAL max_expression_depth = 2500;
SET GLOBAL immediate_transaction_mode = true;
SET GLOBAL disabled_optimizers = '` + unsafeOptimizers + `';`

// unsafeOptimizers can evaluate an expression on a row that a filter, a join or an OFFSET 0 fence removes.
// The first tries functions such as epoch_us on a column's least and greatest values, while planning.
// The next four move aggregates, casts and functions below a join or into a scan.
// The last changes answers: it takes two self-joins that read different sides to be the same.
//
// No setting stops DuckDB from running a function that it believes cannot fail on a whole dictionary, hidden
// values included. It believes that of LIKE with ESCAPE, so SQL must check such a pattern in a CASE that calls error.
const unsafeOptimizers = "statistics_propagation,partial_aggregate_pushdown,projection_placement,type_pushdown,scalar_fn_pushdown,common_subplan"

// attachedFile is the name of the database file when it stands behind a database in memory.
const attachedFile = "portico_file"

// database is one instance of DuckDB. It closes when the warehouse and every connection have released it.
type database struct {
	handle duck.Database
	// spill is a private folder for what does not fit in memory.
	spill string
	// greeting is run on each new connection.
	greeting string
	// self and conns let a function's callback find the connection that runs it, by DuckDB's id for it.
	self  reference
	conns sync.Map

	holders atomic.Int64
	invalid atomic.Bool
}

func openDatabase(ctx context.Context, options Options) (*database, error) {
	path, err := locate(options)
	if err != nil {
		return nil, err
	}
	spill, err := os.MkdirTemp("", "portico-duckdb-")
	if err != nil {
		return nil, err
	}
	db := &database{spill: spill}
	db.self = newReference(db)
	db.holders.Store(1)
	direct, mirrored := path, ""
	if len(options.Init) > 0 {
		direct, mirrored = "", path
	}
	if err = db.open(direct, options); err == nil {
		err = db.initialize(ctx, mirrored, options)
	}
	if err != nil {
		db.release()
		return nil, fmt.Errorf("open DuckDB: %w", err)
	}
	return db, nil
}

// locate makes the path absolute, so that DuckDB cannot take its start for the name of an extension.
func locate(options Options) (string, error) {
	path := options.Path
	if path == "" || path == ":memory:" {
		return "", nil
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(options.Dir, path)
	}
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf("open DuckDB: %w", err)
	}
	return filepath.Abs(path)
}

func (db *database) open(path string, options Options) error {
	dir, err := filepath.Abs(options.Dir)
	if err != nil {
		return err
	}
	settings := map[string]string{
		"autoinstall_known_extensions": "false",
		"autoload_known_extensions":    "false",
		"custom_extension_repository":  db.spill, // so that INSTALL finds nothing
		"temp_directory":               db.spill,
		"file_search_path":             dir,
	}
	if path != "" {
		settings["access_mode"] = "read_only"
	}
	if options.MemoryLimit != "" {
		settings["memory_limit"] = options.MemoryLimit
	}
	var config duck.Config
	defer duck.DestroyConfig(&config)
	if duck.CreateConfig(&config) == duck.StateError {
		return errors.New("no memory for the configuration")
	}
	for name, setting := range settings {
		if duck.SetConfig(config, name, setting) == duck.StateError {
			return fmt.Errorf("%q is not a valid %s", setting, name)
		}
	}
	var message string
	if duck.OpenExt(path, &db.handle, config, &message) == duck.StateError {
		return errors.New(message)
	}
	return nil
}

func (db *database) initialize(ctx context.Context, mirrored string, options Options) error {
	c, err := db.connect()
	if err != nil {
		return err
	}
	defer c.close()
	if err := errors.Join(c.exec(ctx, pinned), c.registerFunctions()); err != nil {
		return err
	}
	if mirrored != "" {
		if err := db.mirror(ctx, c, mirrored); err != nil {
			return err
		}
	}
	for _, script := range options.Init {
		if err := c.exec(ctx, script.SQL); err != nil {
			return fmt.Errorf("%s: %w", script.Name, err)
		}
	}
	lock := "SET GLOBAL allowed_configs = ['streaming_buffer_size']; SET GLOBAL lock_configuration = true"
	if options.Sealed {
		lock = "SET GLOBAL enable_external_access = false;" + lock
	}
	skipped := strings.Join(append([]string{unsafeOptimizers}, options.SkippedOptimizers...), ",")
	return c.exec(ctx, pinned+"SET GLOBAL disabled_optimizers = "+quote.Text(skipped)+";"+lock)
}

// mirror makes a database in memory with the file's name, and a view in it for each of the file's tables.
// Init can add to that, and every name resolves as if the file itself had been changed.
func (db *database) mirror(ctx context.Context, c *conn, path string) error {
	name, _, _ := strings.Cut(strings.TrimLeft(filepath.Base(path), "."), ".")
	if slices.Contains([]string{"main", "system", "temp", attachedFile}, strings.ToLower(name)) {
		name += "_db"
	}
	// The file is on the search path for its macros and types.
	db.greeting = "SET search_path = " + quote.Text(quote.Name(name)+".main,"+attachedFile+".main")
	err := c.exec(ctx, fmt.Sprintf("ATTACH %s AS %s (READ_ONLY); ATTACH IF NOT EXISTS ':memory:' AS %s; %s",
		quote.Text(path), attachedFile, quote.Name(name), db.greeting))
	if err != nil {
		return err
	}
	tables, err := drivers.Collect(ctx, c, drivers.TextRequest(3, `SELECT schema_name, table_name, table_type
		FROM information_schema.schemata LEFT JOIN information_schema.tables ON (table_catalog, table_schema) = (catalog_name, schema_name)
		WHERE catalog_name = `+quote.Text(attachedFile)+` ORDER BY table_type`))
	if err != nil {
		return err
	}
	for _, row := range tables {
		schema, table, kind := row[0], row[1], row[2]
		sql := "CREATE SCHEMA IF NOT EXISTS " + quote.Name(name) + "." + quote.Name(schema)
		if table != "" {
			sql += fmt.Sprintf("; CREATE VIEW %s AS FROM %s",
				quoteTable(physical.Table{Database: name, Schema: schema, Name: table}),
				quoteTable(physical.Table{Database: attachedFile, Schema: schema, Name: table}))
		}
		// A view that no longer works must not keep the rest of the file from being served.
		if err := c.exec(ctx, sql); err != nil && kind != "VIEW" {
			return err
		}
	}
	return nil
}

func (db *database) release() {
	if db.holders.Add(-1) == 0 {
		duck.Close(&db.handle)
		db.self.free()
		_ = os.RemoveAll(db.spill)
	}
}
