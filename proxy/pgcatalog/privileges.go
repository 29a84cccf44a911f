package pgcatalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// objectKind is a kind of object on which there are privileges.
type objectKind struct {
	named  func(*Session, string) (uint32, error)
	exists func(*Session, uint32) bool
	// The owner holds all of the privileges, the user those that are granted, and everyone those that are public.
	all, granted string
	isPublic     bool
}

var (
	tableKind = objectKind{
		named: (*Session).relationNamed, exists: func(s *Session, oid uint32) bool { return s.class(oid) != nil },
		all: "INSERT SELECT UPDATE DELETE TRUNCATE REFERENCES TRIGGER", granted: "SELECT",
	}
	columnKind = objectKind{named: tableKind.named, exists: tableKind.exists, all: "INSERT SELECT UPDATE REFERENCES", granted: "SELECT"}
	schemaKind = objectKind{
		named: (*Session).schemaNamed, exists: func(s *Session, oid uint32) bool { return s.schemaName(oid) != "" },
		all: "USAGE CREATE", granted: "USAGE",
	}
	databaseKind = objectKind{
		named: func(s *Session, name string) (uint32, error) {
			return found(s.databaseOID(name), pgerrcode.InvalidCatalogName, "database", name)
		},
		exists: func(s *Session, oid uint32) bool {
			return slices.ContainsFunc(s.databases(), func(name string) bool { return s.databaseOID(name) == oid })
		},
		all: "CREATE TEMPORARY CONNECT", granted: "CONNECT",
	}
	functionKind = objectKind{
		named:  func(s *Session, name string) (uint32, error) { return s.routineNamed("regprocedure", name) },
		exists: func(_ *Session, oid uint32) bool { return types.FunctionByOID(oid) != nil },
		all:    "EXECUTE", granted: "EXECUTE", isPublic: true,
	}
	typeKind = objectKind{
		named: (*Session).typeNamed, exists: func(s *Session, oid uint32) bool { _, _, ok := s.typeOf(oid); return ok },
		all: "USAGE", granted: "USAGE", isPublic: true,
	}
	noFacts        = func() facts { return nil }
	tablespaceKind = builtinKind("tablespace", tablespaceFacts, "spcname", "CREATE", "")
	languageKind   = builtinKind("language", languageFacts, "lanname", "USAGE", "USAGE")
	sequenceKind   = objectKind{named: tableKind.named, exists: func(*Session, uint32) bool { return false }, all: "SELECT UPDATE USAGE"}
)

func builtinKind(noun string, table func() facts, nameColumn, all, granted string) objectKind {
	return objectKind{
		named: func(_ *Session, name string) (uint32, error) {
			return found(table().find(nameColumn, name), pgerrcode.UndefinedObject, noun, name)
		},
		exists: func(_ *Session, oid uint32) bool { _, ok := table()[oid]; return ok },
		all:    all, granted: granted, isPublic: true,
	}
}

func privileges() library {
	return library{
		"has_table_privilege":                tableKind.inquiry(2),
		"has_any_column_privilege":           columnKind.inquiry(2),
		"has_column_privilege":               columnKind.inquiry(3),
		"has_schema_privilege":               schemaKind.inquiry(2),
		"has_database_privilege":             databaseKind.inquiry(2),
		"has_function_privilege":             functionKind.inquiry(2),
		"has_type_privilege":                 typeKind.inquiry(2),
		"has_tablespace_privilege":           tablespaceKind.inquiry(2),
		"has_language_privilege":             languageKind.inquiry(2),
		"has_sequence_privilege":             sequenceKind.inquiry(2),
		"has_server_privilege":               builtinKind("server", noFacts, "", "USAGE", "").inquiry(2),
		"has_foreign_data_wrapper_privilege": builtinKind("foreign-data wrapper", noFacts, "", "USAGE", "").inquiry(2),
		"pg_has_role":                        hasRole,
		"acldefault":                         defaultACL,
		"aclexplode":                         sure(explodeACL),
		// A user's Data Keys are not shown as policies.
		"row_security_active": func(c call) (any, error) { _, err := c.object(c.relationNamed); return false, err },
	}
}

// subject takes off the role that some overloads have before their other n arguments. PUBLIC is zero.
func (c call) subject(n int) (role uint32, rest call, err error) {
	switch {
	case len(c.args) == n:
		return c.View.User.OID, c, nil
	case c.args[0] != "public":
		role, err = c.object(c.roleNamed)
	}
	c.args = c.args[1:]
	return role, c, err
}

// inquiry is a has_*_privilege function of n arguments, beside the role. The second of three is a column.
func (k objectKind) inquiry(n int) function {
	return func(c call) (any, error) {
		role, c, err := c.subject(n)
		if err != nil {
			return nil, err
		}
		oid, err := c.object(func(name string) (uint32, error) { return k.named(c.Session, name) })
		if err != nil {
			return nil, err
		}
		exists := k.exists(c.Session, oid)
		if exists && n == 3 {
			if exists, err = c.hasColumn(c.class(oid)); err != nil {
				return nil, err
			}
		}
		held := either(role == c.View.User.OID || k.isPublic, k.granted, "")
		holds, err := holdsAny(c.text(n-1), k.all, held, " WITH GRANT OPTION")
		return when(exists, holds || role == ownerOID), err
	}
}

func (c call) hasColumn(t *table) (bool, error) {
	if name, ok := c.args[1].(string); ok {
		return true, t.requireColumn(name)
	}
	return c.int(1) != 0 && c.int(1) >= -len(systemColumns) && c.int(1) <= len(t.columns), nil
}

// holdsAny reads a list of privileges. Nobody but the owner holds one with an option to pass it on.
func holdsAny(list, all, held string, options ...string) (holds bool, err error) {
	for written := range strings.SplitSeq(list, ",") {
		asked := strings.ToUpper(strings.TrimSpace(written))
		name := asked
		for _, option := range options {
			name = strings.TrimSuffix(name, option)
		}
		if !isAmong(either(name == "TEMP", "TEMPORARY", name), all) {
			return false, sqlerr.New(pgerrcode.InvalidParameterValue, `unrecognized privilege type: "%s"`, strings.TrimSpace(written))
		}
		holds = holds || isAmong(asked, held)
	}
	return holds, nil
}

func hasRole(c call) (any, error) {
	member, c, err := c.subject(2)
	role, roleErr := c.object(c.roleNamed)
	if err = cmp.Or(err, roleErr); err != nil {
		return nil, err
	}
	belongs := member == role || member == c.View.User.OID && role != ownerOID && c.roleName(role) != ""
	return holdsAny(c.text(1), "USAGE MEMBER", either(belongs, "USAGE MEMBER", ""), " WITH GRANT OPTION", " WITH ADMIN OPTION")
}

// privilegeLetters are in the order in which an aclitem has them.
const privilegeLetters = "arwdDxtXUCTc"

var privilegeNames = strings.Fields("INSERT SELECT UPDATE DELETE TRUNCATE REFERENCES TRIGGER EXECUTE USAGE CREATE TEMPORARY CONNECT")

var (
	tableACL    = grants("arwdDxt", "r")
	schemaACL   = grants("UC", "U")
	databaseACL = grants("CTc", "c")
)

func grants(owners, users string) personal {
	return func(s *Session) any {
		return []string{aclItem(s.owner(), owners, s.owner()), aclItem(s.View.User.Name, users, s.owner())}
	}
}

var plainRoleName = regexp.MustCompile(`^\w*$`)

func aclItem(grantee, letters, grantor string) string {
	quote := func(name string) string {
		return either(plainRoleName.MatchString(name), name, `"`+strings.ReplaceAll(name, `"`, `""`)+`"`)
	}
	return quote(grantee) + "=" + letters + "/" + quote(grantor)
}

func defaultACL(c call) (any, error) {
	letters, ok := map[string][2]string{ // everyone's, and the owner's
		"c": {}, "r": {"", "arwdDxt"}, "s": {"", "rwU"}, "d": {"Tc", "CTc"}, "f": {"X", "X"}, "l": {"U", "U"}, "L": {"", "rw"},
		"n": {"", "UC"}, "t": {"", "C"}, "F": {"", "U"}, "S": {"", "U"}, "T": {"U", "U"},
	}[c.text(0)]
	if !ok {
		return nil, sqlerr.New(pgerrcode.InternalError, "unrecognized object type abbreviation: %s", c.text(0))
	}
	owner := cmp.Or(c.roleName(c.oid(1)), value.Text(types.OID, c.args[1], value.Standard))
	items := []string{}
	for i, grantee := range []string{"", owner} {
		if letters[i] != "" {
			items = append(items, aclItem(grantee, letters[i], owner))
		}
	}
	return items, nil
}

var aclParts = regexp.MustCompile(`^(?:"((?:[^"]|"")*)"|(\w*))=([^/]*)/(?:"((?:[^"]|"")*)"|(\w*))$`)

func explodeACL(c call) any {
	var rows [][]any
	for item := range c.args[0].(value.Array).Elements() {
		text, _ := item.(string)
		parts := aclParts.FindStringSubmatch(text)
		role := func(i int) uint32 { return c.roleOID(strings.ReplaceAll(parts[i], `""`, `"`) + parts[i+1]) }
		for i, letter := range privilegeLetters {
			if parts != nil && strings.ContainsRune(parts[3], letter) {
				rows = append(rows, []any{role(4), role(1), privilegeNames[i], strings.Contains(parts[3], string(letter)+"*")})
			}
		}
	}
	return records(rows)
}
