package session

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/builtin"
	"portico/internal/sqlerr"
	"portico/proxy/engine"
	"portico/rewrite/parse"
)

func (s *Session) copyOut(source parse.Statement, stmt *pg.CopyStmt) (Tag, error) {
	if stmt.IsFrom {
		return Tag{}, s.refuseWrite("COPY FROM")
	}
	if stmt.Filename != "" || stmt.IsProgram {
		return Tag{}, sqlerr.Unsupported("COPY to a file or a program").WithHint(`Use COPY TO STDOUT, or psql's \copy.`)
	}
	format, err := readCopyOptions(stmt.Options)
	if err != nil {
		return Tag{}, err
	}
	query, err := s.copiedQuery(source, stmt)
	if err != nil {
		return Tag{}, err
	}
	if err := checkNoParams(query.Params); err != nil {
		return Tag{}, err
	}
	writer, err := newCopyWriter(format, query.Fields, s.client)
	if err != nil {
		return Tag{}, err
	}
	p := &portal{cursor: cursor{session: s}}
	defer p.release()
	if format.binary {
		p.shape.Formats = allBinary(len(query.Fields))
	}
	if err := s.start(p, query, nil); err != nil {
		return Tag{}, err
	}
	if err := writer.begin(); err != nil {
		return Tag{}, err
	}
	count, err := p.each(0, writer.row)
	if err != nil {
		return Tag{}, err
	}
	return Tag{"COPY", count}, writer.end()
}

func (s *Session) copiedQuery(source parse.Statement, stmt *pg.CopyStmt) (*engine.Prepared, error) {
	if stmt.Query != nil {
		return s.compile(source.Inner(stmt.Query), nil)
	}
	table := quotedList([]string{stmt.Relation.Catalogname, stmt.Relation.Schemaname, stmt.Relation.Relname}, ".")
	whole, err := s.compileOwn("SELECT * FROM " + table)
	if err != nil || len(stmt.Attlist) == 0 {
		return whole, err
	}
	columns := namesOf(stmt.Attlist)
	if _, err := chooseColumns(whole.Fields, columns); err != nil {
		return nil, err
	}
	return s.compileOwn("SELECT " + quotedList(columns, ", ") + " FROM " + table)
}

// compileOwn compiles a query that the session wrote, with the user's rights like any other.
func (s *Session) compileOwn(text string) (*engine.Prepared, error) {
	sources, err := s.registry.parse(text)
	if err != nil {
		return nil, withoutPosition(err)
	}
	query, err := s.compile(sources[0], nil)
	return query, withoutPosition(err)
}

// quotedList leaves empty names out.
func quotedList(names []string, separator string) string {
	var quoted []string
	for _, name := range names {
		if name != "" {
			quoted = append(quoted, builtin.QuoteIdent(name))
		}
	}
	return strings.Join(quoted, separator)
}

// chooseColumns says of each field whether it is named.
func chooseColumns(fields []engine.Field, names []string) ([]bool, error) {
	chosen := make([]bool, len(fields))
	for _, name := range names {
		i := slices.IndexFunc(fields, func(f engine.Field) bool { return f.Name == name })
		if i < 0 {
			return nil, sqlerr.New(pgerrcode.UndefinedColumn, "column %q does not exist", name)
		}
		if chosen[i] {
			return nil, sqlerr.New(pgerrcode.DuplicateColumn, "column %q specified more than once", name)
		}
		chosen[i] = true
	}
	return chosen, nil
}
