package drivertest

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"portico/internal/physical"
)

const inventorySchema = `
CREATE SCHEMA "it's"; CREATE SCHEMA other; CREATE TYPE mood AS ENUM ('calm');
CREATE TABLE other.plain (a int4 UNIQUE);
CREATE TABLE "it's"."Parent" (b int4, "A" int4, note text, moods mood[], PRIMARY KEY ("A", b));
CREATE TABLE "it's".child (code text NOT NULL UNIQUE, y int4, x int4, FOREIGN KEY (x, y) REFERENCES "it's"."Parent" ("A", b));
CREATE VIEW "it's".seen AS SELECT code FROM "it's".child;
COMMENT ON TABLE "it's"."Parent" IS 'of a table'; COMMENT ON COLUMN "it's"."Parent".note IS 'of a column'; COMMENT ON VIEW "it's".seen IS 'of a view'`

// Outline is a line for each table: its comment, its columns with ! for NOT NULL, its key and its foreign keys.
func Outline(inventory *physical.Inventory) (lines []string) {
	for _, table := range inventory.Tables {
		words := []string{table.Table.Schema + "." + table.Table.Name, table.Comment, table.Unreadable}
		for _, c := range table.Columns {
			column := c.Name + ":" + c.NativeType
			if c.Type.Type != nil {
				column = c.Name + ":" + c.Type.String()
			} else if c.Nearest.Type != nil {
				column = c.Name + "~" + c.Nearest.String()
			}
			words = append(words, column+map[bool]string{true: "!"}[c.NotNull]+map[bool]string{true: " denied"}[c.Denied], c.Comment)
		}
		words = append(words, fmt.Sprint("key", table.Key))
		for _, key := range table.ForeignKeys {
			words = append(words, fmt.Sprintf("%v>%s.%s%v", key.Columns, key.Target.Schema, key.Target.Name, key.TargetColumns))
		}
		lines = append(lines, strings.Join(slices.DeleteFunc(words, func(word string) bool { return word == "" }), ", "))
	}
	return lines
}

// WantOutline checks an inventory's Outline.
func WantOutline(t testing.TB, inventory *physical.Inventory, want ...string) {
	t.Helper()
	if got := Outline(inventory); !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

func (s Subject) testInventory(t *testing.T) {
	w, exec := s.Open(t, 1, 0)
	exec(inventorySchema)
	want := []string{
		"it's.Parent, of a table, b:integer!, A:integer!, note:text, of a column, moods~text[], key[A b]",
		"it's.child, code:text!, y:integer, x:integer, key[code], [x y]>it's.Parent[A b]",
		"it's.seen, of a view, code:text, key[]",
		"other.plain, a:integer, key[]",
	}
	all := Must(w.Inventory(t.Context(), nil))(t)
	WantOutline(t, all, want...)
	WantOutline(t, Must(w.Inventory(t.Context(), []string{"other", "absent"}))(t), want[3])
	if all.Database == "" || all.DefaultSchema == "" {
		t.Errorf("database %q, default schema %q", all.Database, all.DefaultSchema)
	}
	for name, key := range map[string][]string{"Parent": {"A", "b"}, "seen": nil} {
		shape := Must(w.Describe(t.Context(), physical.Table{Schema: "it's", Name: name}))(t)
		if !slices.Equal(slices.Sorted(slices.Values(shape.Key)), key) {
			t.Errorf("%s has key %q, want %q", name, shape.Key, key)
		}
	}
}
