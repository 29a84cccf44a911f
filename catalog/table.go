package catalog

import (
	"cmp"
	"regexp"
	"strings"

	"portico/config"
	"portico/internal/builtin"
	"portico/internal/physical"
)

// defaults are the parts that a connection gives to a table's name that leaves them out.
type defaults struct{ database, schema string }

// mapping gives a table's full name: each part is the name's own, else the override, else the connection's default.
func (b *builder) mapping(declared config.Mapping) *Mapping {
	c, name := b.connections.find(declared.Connection), declared.PhysicalTable
	if c == nil || name.Text == "" {
		return nil
	}
	parts := b.identifiers(c, name)
	if len(parts) > 3 {
		b.mistake(name, "table name %q has more parts than database.schema.table", name.Text)
		return nil
	}
	parts = append(make([]string, 3-len(parts)), parts...)
	return &Mapping{Connection: c, Table: physical.Table{
		Database: cmp.Or(b.override(c, "database", parts[0], declared.DatabaseOverride), b.defaults[c].database),
		Schema:   cmp.Or(b.override(c, "schema", parts[1], declared.SchemaOverride), b.defaults[c].schema),
		Name:     parts[2],
	}}
}

func (b *builder) override(c *Connection, part, named string, override config.Name) string {
	wanted := b.identifier(c, override)
	same := named == wanted || c.Type == config.DuckDB && foldCase(named) == foldCase(wanted)
	if named != "" && wanted != "" && !same {
		b.mistake(override, "%s_override %q contradicts the %[1]s that physical_table names; keep one of them", part, override.Text)
	}
	return cmp.Or(named, wanted)
}

// identifier reads a name of one part, which may be absent.
func (b *builder) identifier(c *Connection, name config.Name) string {
	if name.Text == "" {
		return ""
	}
	parts := b.identifiers(c, name)
	if len(parts) > 1 {
		b.mistake(name, "%q must be one name; put a name that holds a dot in double quotes", name.Text)
	}
	if len(parts) != 1 {
		return ""
	}
	return parts[0]
}

var namePart = regexp.MustCompile(`^\s*(?:"((?:[^"]|"")+)"|([\pL\pN\pM_$-]+))\s*(\.|$)`)

// identifiers splits a dotted name as the connection's warehouse would, or reports it and returns nil.
func (b *builder) identifiers(c *Connection, name config.Name) []string {
	var parts []string
	for rest, more := name.Text, true; more; {
		match := namePart.FindStringSubmatch(rest)
		if match == nil {
			b.mistake(name, `%q is not a valid name; put a part that holds spaces or punctuation in double quotes, as in 'sales."Order Lines"'`, name.Text)
			return nil
		}
		quoted, bare := strings.ReplaceAll(match[1], `""`, `"`), match[2]
		if c.Type == config.Postgres {
			if bare = foldCase(bare); len(quoted+bare) > MaxNameBytes {
				b.mistake(name, "a name in PostgreSQL can be at most %d bytes long", MaxNameBytes)
			}
		}
		parts, rest, more = append(parts, quoted+bare), rest[len(match[0]):], match[3] == "."
	}
	return parts
}

// foldCase lowers ASCII letters only, as both warehouses do.
func foldCase(name string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, name)
}

// TableName is the mapping's table as a project would write it.
func (m *Mapping) TableName() string {
	var parts []string
	for _, part := range []string{m.Table.Database, m.Table.Schema, m.Table.Name} {
		if part != "" {
			parts = append(parts, builtin.QuoteIdent(part))
		}
	}
	return strings.Join(parts, ".")
}
