package config

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// The types of connection.
const (
	Postgres = "postgres"
	DuckDB   = "duckdb"
)

const maxPoolSize = 10_000

// Connection is a warehouse and the way to log in to it.
type Connection struct {
	Name        Name   `key:"name,required"`
	Description string `key:"description,prose"`
	Type        string `key:"type,required" enum:"postgres|postgresql,duckdb"`
	URL         string `key:"url" doc:"postgres: a connection URL, usually ${NAME}."`
	// Path is absolute if Dir is set, and empty for a database in memory.
	Path        string   `key:"path" doc:"duckdb: the database file, from the project's folder. Without one it is in memory."`
	Init        []Script `key:"init" doc:"duckdb: SQL files, from the project's folder, run when the database opens."`
	MemoryLimit string   `key:"memory_limit" doc:"duckdb: a size such as 2GB."`
	// PoolSize is zero if the file leaves it to the driver.
	PoolSize int  `key:"pool_size" doc:"The most connections open to the warehouse at once."`
	Database Name `key:"database" doc:"The database of tables whose names leave it out."`
	Schema   Name `key:"schema" doc:"The schema of tables whose names leave it out."`
	// Dir is absolute for a project that is on disk.
	Dir string `key:"dir" doc:"duckdb: the folder in which path, and the files that init scripts read, are found. The project's unless set."`
}

// Script is a file of SQL: its name as the project gives it, and its text when the project was loaded.
type Script struct {
	Name, Text string
}

// Equal reports whether an open c can serve for other. Names, positions and the default database and
// schema do not count: those defaults are applied to table names before a driver sees them.
func (c Connection) Equal(other Connection) bool {
	return c.Type == other.Type && c.URL == other.URL && c.Path == other.Path && c.Dir == other.Dir &&
		c.MemoryLimit == other.MemoryLimit && c.PoolSize == other.PoolSize && slices.Equal(c.Init, other.Init)
}

var (
	keysOfType = map[string][]string{Postgres: {"url"}, DuckDB: {"path", "init", "memory_limit", "dir"}}
	memorySize = regexp.MustCompile(`(?i)^\d+(\.\d+)? ?[KMGT]i?B$`)
)

func (c *Connection) finish(d *decoder, n *node) {
	for owner, keys := range keysOfType {
		for _, key := range keys {
			if c.Type != "" && c.Type != owner && n.find(key) != nil {
				d.mistake(n.find(key).key.at, "%s belongs to a %s connection, and this one is %s", key, owner, c.Type)
			}
		}
	}
	if c.Type == Postgres && !d.has(n, "url") {
		d.mistake(n.at, "a postgres connection needs a url")
	}
	if scheme, _, ok := strings.Cut(c.URL, "://"); ok && scheme != "postgres" && scheme != "postgresql" && !strings.Contains(scheme, "=") {
		d.mistake(n.place("url"), "url must start with postgres://")
	}
	if c.MemoryLimit != "" && !memorySize.MatchString(c.MemoryLimit) {
		d.mistake(n.place("memory_limit"), "memory_limit must be a size such as 512MB or 2GB")
	}
	if c.PoolSize > maxPoolSize {
		d.mistake(n.place("pool_size"), "pool_size must be at most %d", maxPoolSize)
	}
	if !filepath.IsAbs(c.Dir) {
		c.Dir = filepath.Join(d.dir, c.Dir)
	}
	if c.Path == ":memory:" {
		c.Path = ""
	} else if c.Path != "" && !filepath.IsAbs(c.Path) {
		c.Path = filepath.Join(c.Dir, c.Path)
	}
}

func (s *Script) decodeText(d *decoder, name Name) {
	text, err := d.read(name.Text)
	if err != nil {
		d.add(name.Mistake("init script %q: %v", name.Text, err))
	}
	*s = Script{name.Text, text}
}
