package pgcatalog_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/catalog"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/internal/types"
	"portico/proxy/pgcatalog"
)

func TestMain(m *testing.M) {
	pgcatalog.Describe(model)
	pgtest.Main(m)
}

// model has keys, some of which only canary_role sees. In workspace live it has a relation that Go serves instead.
func model(workspace *catalog.Workspace) []*pgcatalog.Relation {
	column := func(name string, t *types.Type) *catalog.Column { return &catalog.Column{Name: name, Type: t.Plain()} }
	id, region := column("id", types.Int4), column("region", types.Text)
	if workspace.Name == "live" {
		return []*pgcatalog.Relation{{
			Schema: "portico", Name: "me", Kind: pgcatalog.View, Columns: []*catalog.Column{region, id},
			Rows: func(s *pgcatalog.Session) [][]any { return [][]any{{s.View.User.Name, 1}, {nil, 2}} },
		}}
	}
	table := func(name string, key []string, columns ...*catalog.Column) *pgcatalog.Relation {
		return &pgcatalog.Relation{Schema: "public", Name: name, Kind: pgcatalog.Table, Columns: columns, PrimaryKey: key}
	}
	customers, notes := table("customers", []string{"id", "region"}, region, id), table("notes", nil, id)
	sales := table("sales", []string{"id"}, id, column("customer", types.Int4), region)
	sales.ForeignKeys = []pgcatalog.ForeignKey{{Name: "sold_to", Columns: []string{"region", "customer"}, Relation: "customers", References: []string{"region", "id"}}}
	if workspace.Dataset("canary_dataset") == nil {
		return []*pgcatalog.Relation{customers, sales, notes}
	}
	isCanary := func(v *catalog.View) bool { return v.HasRole("canary_role") }
	for _, r := range []*pgcatalog.Relation{customers, notes} {
		all := append([]*catalog.Column{column("canary_field", types.Int4)}, r.Columns...)
		r.Columns, r.VisibleColumns = all, func(v *catalog.View) []*catalog.Column {
			if isCanary(v) {
				return all
			}
			return all[1:]
		}
	}
	hidden := table("canary_node", []string{"id"}, id)
	hidden.Visible, notes.PrimaryKey = isCanary, []string{"canary_field"}
	hidden.ForeignKeys = []pgcatalog.ForeignKey{{Name: "canary_from", Columns: []string{"id"}, Relation: "notes", References: []string{"id"}}}
	notes.ForeignKeys = []pgcatalog.ForeignKey{
		{Name: "canary_to", Columns: []string{"id"}, Relation: "canary_node", References: []string{"id"}},
		{Name: "canary_by", Columns: []string{"canary_field"}, Relation: "sales", References: []string{"id"}},
	}
	return []*pgcatalog.Relation{hidden, customers, sales, notes}
}

func read(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join("testdata", path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// project has a warehouse that cannot be opened.
func project(t *testing.T) porticotest.Files {
	t.Helper()
	files := porticotest.Files{}
	for _, name := range []string{"portico.yaml", "visible.portico.yaml", "hidden.portico.yaml"} {
		files[name] = read(t, "project/"+name)
	}
	return files
}

var judgeOnce sync.Once

// judge connects to a PostgreSQL database that holds only what ann sees.
func judge(t *testing.T, user string) *pgconn.PgConn {
	t.Helper()
	url := func(user string) string {
		return strings.Replace(pgtest.Shared(t).URL("shop"), "//postgres:", "//"+user+":", 1)
	}
	judgeOnce.Do(func() {
		admin := pgtest.Shared(t).URL("postgres")
		pgtest.Exec(t, admin, fmt.Sprintf(`CREATE ROLE portico LOGIN PASSWORD '%[1]s'; CREATE ROLE sales;
			CREATE ROLE ann LOGIN PASSWORD '%[1]s' IN ROLE sales`, pgtest.Password))
		pgtest.Exec(t, admin, "CREATE DATABASE shop OWNER portico")
		pgtest.Exec(t, url("portico"), read(t, "visible.sql"))
	})
	return pgtest.Connect(t, url(user)+"&search_path=public,%20datasets")
}

// answer is the last result of a request, as lines: its columns and then its rows, or else its SQLSTATE.
type answer struct {
	lines []string
	err   error
}

func (a answer) String() string { return strings.Join(a.lines, "\n") }

func (a answer) rows() []string { return a.lines[1:] }

var endsInOrder = regexp.MustCompile(`(?i)ORDER BY[^()]*$`)

func ask(t *testing.T, conn *pgconn.PgConn, sql string) answer {
	t.Helper()
	var lines []string
	results := conn.Exec(t.Context(), sql)
	for results.NextResult() {
		var header []string
		result := results.ResultReader()
		for _, f := range result.FieldDescriptions() {
			header = append(header, fmt.Sprintf("%s:%d(%d)", f.Name, f.DataTypeOID, f.TypeModifier))
		}
		if header != nil {
			lines = []string{strings.Join(header, "|")}
		}
		for result.NextRow() {
			var cells []string
			for _, cell := range result.Values() {
				if cell == nil {
					cell = []byte("NULL")
				}
				cells = append(cells, string(cell))
			}
			lines = append(lines, strings.Join(cells, "|"))
		}
	}
	err := results.Close()
	if failure, ok := errors.AsType[*pgconn.PgError](err); ok {
		return answer{[]string{failure.Code}, err}
	} else if err != nil {
		t.Fatal(err)
	}
	if len(lines) > 0 && !endsInOrder.MatchString(sql) {
		slices.Sort(lines[1:])
	}
	return answer{lines: lines}
}

func expect(t *testing.T, conn *pgconn.PgConn, sql string, rows ...string) {
	t.Helper()
	if got := ask(t, conn, sql); got.err != nil || !slices.Equal(got.rows(), rows) {
		t.Errorf("%s\ngot %q (%v), want %q", sql, got.lines, got.err, rows)
	}
}

// cases are the paragraphs of the case files, by file and first line.
func cases(t *testing.T) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob("testdata/cases/*.sql")
	if len(paths) == 0 {
		t.Fatal("no cases")
	}
	all := map[string]string{}
	for _, path := range paths {
		file := filepath.Base(path)
		for paragraph := range strings.SplitSeq(strings.TrimSpace(read(t, "cases/"+file)), "\n\n") {
			title, body, _ := strings.Cut(paragraph, "\n")
			name := strings.TrimSuffix(file, ".sql") + "/" + strings.TrimPrefix(title, "-- ")
			if !strings.HasPrefix(title, "-- each: ") {
				all[name] = body
				continue
			}
			for line := range strings.SplitSeq(body, "\n") {
				all[name+"/"+line] = line
			}
		}
	}
	return all
}
