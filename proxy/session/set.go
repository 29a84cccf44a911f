package session

import (
	"strconv"
	"strings"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/builtin"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/proxy/engine"
	"portico/proxy/settings"
	"portico/rewrite"
)

// Setting is what SHOW gives.
func (s *Session) Setting(name string) (string, error) {
	text, err := s.settings.Get(name)
	if text == "" && strings.EqualFold(name, settings.Deployment) {
		if deployment := s.deployment(""); deployment != nil {
			return deployment.Name, nil
		}
	}
	return text, err
}

// SetSetting serves set_config.
func (s *Session) SetSetting(name, text string, local bool) (string, error) {
	if err := s.set(name, &text, local, progress{queried: true}); err != nil {
		return "", err
	}
	return s.Setting(name)
}

// progress is how far the transaction has come, which decides whether its modes can still change.
type progress struct{ queried, nested bool }

func (s *Session) progress() progress { return progress{s.queried, len(s.savepoints) > 0} }

// set is the one way to change a setting. A nil text stands for DEFAULT.
func (s *Session) set(name string, text *string, local bool, at progress) error {
	change, err := s.settings.Propose(name, text)
	if err != nil {
		return err
	}
	if err := s.permit(change, at); err != nil {
		return err
	}
	s.settings.Apply(change, local)
	return nil
}

func (s *Session) permit(change settings.Change, at progress) error {
	tooLate := func(what string) error {
		return sqlerr.New(pgerrcode.ActiveSQLTransaction, "%s must be set before any query or savepoint", what)
	}
	late := at.queried || at.nested
	switch name := change.Name; {
	case name == settings.Deployment && s.deployment(change.New) == nil:
		return settings.Invalid(name, change.New).WithDetail("There is no such deployment.")
	case name == settings.Role && change.New != "none" && change.New != s.user,
		name == settings.SessionAuthorization && change.New != s.user:
		return sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied to set %s %q", strings.ReplaceAll(name, "_", " "), change.New)
	case late && name == settings.Isolation && change.New != change.Old:
		return tooLate("transaction isolation level")
	case late && name == settings.ReadOnly && change.New == "off" && change.Old == "on":
		return tooLate("transaction read-write mode")
	case late && name == settings.Deferrable:
		return tooLate("transaction deferrability")
	}
	return nil
}

func (s *Session) setStatement(stmt *pg.VariableSetStmt) (Tag, error) {
	switch {
	case s.inBlock():
	case stmt.Name == "TRANSACTION":
		s.warn(pgerrcode.NoActiveSQLTransaction, "SET TRANSACTION can only be used in transaction blocks")
	case stmt.IsLocal:
		s.warn(pgerrcode.NoActiveSQLTransaction, "SET LOCAL can only be used in transaction blocks")
	}
	switch stmt.Kind {
	case pg.VariableSetKind_VAR_RESET_ALL:
		s.settings.ResetAll()
		return plain("RESET"), nil
	case pg.VariableSetKind_VAR_RESET:
		return plain("RESET"), s.set(stmt.Name, nil, false, s.progress())
	case pg.VariableSetKind_VAR_SET_DEFAULT:
		return plain("SET"), s.set(stmt.Name, nil, stmt.IsLocal, s.progress())
	case pg.VariableSetKind_VAR_SET_MULTI:
		return plain("SET"), s.setMany(stmt)
	}
	text, err := s.assigned(stmt)
	if err != nil {
		return Tag{}, err
	}
	return plain("SET"), s.set(stmt.Name, &text, stmt.IsLocal, s.progress())
}

func (s *Session) setMany(stmt *pg.VariableSetStmt) error {
	switch stmt.Name {
	case "TRANSACTION":
		return s.setModes("", stmt.Args, true)
	case "SESSION CHARACTERISTICS":
		return s.setModes("default_", stmt.Args, stmt.IsLocal)
	}
	return sqlerr.Unsupported("SET %s", stmt.Name)
}

// setModes applies ISOLATION LEVEL, READ ONLY and DEFERRABLE, which the parser names after their settings.
func (s *Session) setModes(prefix string, modes []*pg.Node, local bool) error {
	for _, mode := range modes {
		text := constantText(mode.GetDefElem().Arg.GetAConst())
		if err := s.set(prefix+mode.GetDefElem().Defname, &text, local, s.progress()); err != nil {
			return err
		}
	}
	return nil
}

// assigned is the text of the value that a SET gives.
func (s *Session) assigned(stmt *pg.VariableSetStmt) (string, error) {
	if stmt.Kind == pg.VariableSetKind_VAR_SET_CURRENT {
		return s.Setting(stmt.Name)
	}
	name := strings.ToLower(stmt.Name)
	ofNames := name == settings.SearchPath || name == "temp_tablespaces"
	if len(stmt.Args) > 1 && !ofNames && name != "datestyle" {
		return "", sqlerr.New(pgerrcode.InvalidParameterValue, "SET %s takes only one argument", stmt.Name)
	}
	if cast := stmt.Args[0].GetTypeCast(); cast != nil {
		return zoneOfInterval(cast)
	}
	parts := make([]string, len(stmt.Args))
	for i, arg := range stmt.Args {
		if arg.GetAConst() == nil || arg.GetAConst().Isnull { // the parser lets $1 through
			return "", sqlerr.New(pgerrcode.SyntaxError, "SET %s takes only constants", stmt.Name)
		}
		if parts[i] = constantText(arg.GetAConst()); ofNames && arg.GetAConst().GetSval() != nil {
			parts[i] = builtin.QuoteIdent(parts[i])
		}
	}
	return strings.Join(parts, ", "), nil
}

func constantText(constant *pg.A_Const) string {
	if integer := constant.GetIval(); integer != nil {
		return strconv.Itoa(int(integer.Ival))
	}
	return constant.GetFval().GetFval() + constant.GetSval().GetSval()
}

// zoneOfInterval turns SET TIME ZONE INTERVAL '...' into hours east.
func zoneOfInterval(cast *pg.TypeCast) (string, error) {
	spec, err := rewrite.TypeOf(cast.TypeName)
	if err != nil {
		return "", err
	}
	text := constantText(cast.Arg.GetAConst())
	parsed, err := value.ParseSpec(spec, text, value.Standard)
	if err != nil {
		return "", err
	}
	offset, ok := parsed.(value.Interval)
	if !ok || offset.Months != 0 || offset.Days != 0 {
		return "", settings.Invalid("TimeZone", text)
	}
	seconds := float64(offset.Micros / 1e6)
	// The nudge keeps the hours from rounding down to the second before.
	return strconv.FormatFloat(seconds*(1+1e-9)/3600, 'f', -1, 64), nil
}

func textFields(names ...string) []engine.Field {
	fields := make([]engine.Field, len(names))
	for i, name := range names {
		fields[i] = engine.Field{Name: name, Type: types.Text.Plain()}
	}
	return fields
}

func (s *Session) showFields(name string) ([]engine.Field, error) {
	if strings.EqualFold(name, "all") {
		return textFields("name", "setting", "description"), nil
	}
	if d := settings.Find(name); d != nil {
		name = d.Name
	}
	_, err := s.Setting(name)
	return textFields(name), err
}

func (s *Session) show(name string) (*textRows, error) {
	if !strings.EqualFold(name, "all") {
		text, err := s.Setting(name)
		return &textRows{rows: [][]string{{text}}}, err
	}
	all := &textRows{}
	for _, d := range settings.All() {
		text, err := s.Setting(d.Name)
		if err != nil {
			return nil, err
		}
		all.rows = append(all.rows, []string{d.Name, text, d.Description})
	}
	return all, nil
}

func (s *Session) discard(target pg.DiscardMode) (Tag, error) {
	tag := plain(strings.ReplaceAll(target.String(), "_", " "))
	if target != pg.DiscardMode_DISCARD_ALL {
		return tag, nil // plans are shared, and a session has no sequences or temporary tables
	}
	if s.inBlock() {
		return Tag{}, sqlerr.New(pgerrcode.ActiveSQLTransaction, "DISCARD ALL cannot run inside a transaction block")
	}
	s.dropPortals(func(*portal) bool { return true })
	s.deallocateAll()
	s.settings.ResetAll()
	if err := s.set(settings.Role, nil, false, progress{}); err != nil {
		return Tag{}, err
	}
	return tag, s.commit()
}
