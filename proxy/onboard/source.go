package onboard

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"portico/config"
	"portico/drivers"
	"portico/internal/physical"
	"portico/proxy/engine"
)

const sourceForms = "--from takes postgres://user:password@host:port/database, or the path of a DuckDB file"

var (
	duckdbPrefix = regexp.MustCompile(`^(duckdb|file):(//)?`)
	postgresForm = regexp.MustCompile(`^postgres(ql)?://|^\s*\w+\s*=`)
)

// connectionTo reads --from. Its errors repeat it only if it is plainly a path, since it may hold a password.
func connectionTo(from string) (config.Connection, error) {
	path := duckdbPrefix.ReplaceAllString(from, "")
	switch info, err := os.Stat(path); {
	case err == nil && info.Mode().IsRegular():
		path, err = filepath.Abs(path)
		return config.Connection{Type: config.DuckDB, Path: path, Dir: filepath.Dir(path)}, err
	case postgresForm.MatchString(from):
		return config.Connection{Type: config.Postgres, URL: from}, nil
	case path == "" || strings.ContainsAny(path, ":@="):
		return config.Connection{}, errors.New(sourceForms)
	}
	return config.Connection{}, fmt.Errorf("there is no file %s; %s", path, sourceForms)
}

func takeInventory(ctx context.Context, connection config.Connection, schemas []string) (*physical.Inventory, error) {
	warehouse, err := engine.OpenWarehouse(connection)
	if err != nil {
		return nil, err
	}
	defer warehouse.Close()
	inventory, err := warehouse.Inventory(ctx, schemas)
	if err != nil {
		return nil, fmt.Errorf("cannot read the database: %s", cmp.Or(drivers.Reason(err), err.Error()))
	}
	found := schemasOf(inventory)
	for _, schema := range schemas {
		if !slices.Contains(found, schema) {
			if everything, err := warehouse.Inventory(ctx, nil); err == nil {
				found = schemasOf(everything)
			}
			return nil, fmt.Errorf("the database has no table in a schema %q%s", schema, config.Advice(schema, found))
		}
	}
	return inventory, nil
}

func schemasOf(inventory *physical.Inventory) (schemas []string) {
	for _, table := range inventory.Tables {
		schemas = append(schemas, table.Table.Schema)
	}
	return slices.Compact(schemas)
}

// pathFrom names a file relatively if it is in the project's folder or beside it, so that the two can move together.
func pathFrom(dir, file string) string {
	dir, _ = filepath.Abs(dir)
	relative, err := filepath.Rel(dir, file)
	if err != nil || !filepath.IsLocal(relative) && filepath.Dir(relative) != ".." {
		return file
	}
	return filepath.ToSlash(relative)
}
