package settings

import (
	"regexp"
	"strings"
	"sync"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
)

// The limits on what one session stores.
const (
	MaxCustom     = 256
	MaxValueBytes = 16 << 10
)

// Store is one session's settings, which follow its transactions. It is safe for concurrent use,
// because a warehouse in this process calls current_setting and set_config from its own threads.
type Store struct {
	mu sync.Mutex
	// login is what RESET returns to, and began what ROLLBACK does.
	login, began *Values
	now          Mark
	// custom holds the dotted names ever set. As in PostgreSQL, they outlive a rollback, as empty text.
	custom map[string]bool
}

// Mark is a point to which a transaction can roll back.
type Mark struct {
	// kept leaves out what SET LOCAL did.
	kept, current *Values
}

// NewStore has the defaults. What is set before Pin becomes the session's own defaults.
func NewStore() *Store {
	return &Store{login: defaults, began: defaults, now: Mark{defaults, defaults}}
}

// Pin makes the present values those that RESET returns to.
func (s *Store) Pin() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.login = s.now.kept
	s.settle(s.login)
}

// Initial is the value that RESET returns a setting to.
func (s *Store) Initial(name string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := Find(name); d != nil {
		return s.login.Text(d.Name)
	}
	return s.login.Text(strings.ToLower(name))
}

// Values is the present state.
func (s *Store) Values() *Values { return s.Mark().current }

// Mark is the present state, for Restore.
func (s *Store) Mark() Mark {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.now
}

// Restore undoes what was set after the mark, within one transaction.
func (s *Store) Restore(mark Mark) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.now = mark
}

// End ends the transaction.
func (s *Store) End(commit bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if commit {
		s.settle(s.now.kept)
	} else {
		s.settle(s.began)
	}
}

func (s *Store) settle(v *Values) { s.began, s.now = v, Mark{v, v} }

// Isolation is the transaction's level.
func (s *Store) Isolation() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if level, ok := s.now.current.changed[Isolation]; ok {
		return level
	}
	return s.began.DefaultIsolation
}

// Get is what SHOW gives.
func (s *Store) Get(name string) (string, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if d := Find(name); d != nil {
		return s.text(d), nil
	}
	if key := strings.ToLower(name); s.custom[key] {
		return s.now.current.Text(key), nil
	}
	return "", unrecognized(name)
}

func (s *Store) text(d *Definition) string {
	if _, ok := s.now.current.changed[d.Name]; !ok && d.ofTransaction() {
		return s.began.Text("default_" + d.Name)
	}
	return s.now.current.Text(d.Name)
}

// Change is a checked assignment.
type Change struct {
	// Name is the definition's, or a custom name in lower case.
	Name string
	// Old and New are as SHOW gives them.
	Old, New      string
	ofTransaction bool
}

// Propose checks an assignment without making it. A nil text stands for DEFAULT.
func (s *Store) Propose(name string, text *string) (Change, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := Find(name)
	if d == nil {
		if err := s.admit(name); err != nil {
			return Change{}, err
		}
		d = &Definition{Name: strings.ToLower(name), Kind: anyText}
	}
	change := Change{Name: d.Name, Old: s.text(d), ofTransaction: d.ofTransaction()}
	var err error
	switch {
	case !d.Writable():
		err = sqlerr.New(pgerrcode.CantChangeRuntimeParam, "parameter %q cannot be changed", d.Name)
	case text == nil:
		change.New = s.login.Text(d.Name)
	case len(*text) > MaxValueBytes:
		err = sqlerr.New(pgerrcode.ProgramLimitExceeded, "value for parameter %q is longer than %d bytes", d.Name, MaxValueBytes)
	default:
		change.New, err = d.normalize(*text, change.Old)
		err = explain(err, d.Name, *text)
	}
	return change, err
}

// Apply makes a change, until the transaction ends if it is local.
func (s *Store) Apply(change Change, local bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	current := s.now.current.with(change.Name, change.New)
	switch {
	case local || change.ofTransaction:
	case s.now.kept == s.now.current:
		s.now.kept = current
	default:
		s.now.kept = s.now.kept.with(change.Name, change.New)
	}
	s.now.current = current
}

// ResetAll is RESET ALL, which leaves the role and the transaction's own settings alone.
func (s *Store) ResetAll() {
	s.mu.Lock()
	defer s.mu.Unlock()
	reset := func(v *Values) *Values {
		next := s.login
		for _, name := range []string{Role, Isolation, ReadOnly, Deferrable} {
			if text, ok := v.changed[name]; ok {
				next = next.with(name, text)
			}
		}
		return next
	}
	s.now = Mark{reset(s.now.kept), reset(s.now.current)}
}

var customName = regexp.MustCompile(`^[\pL_][\pL\d_$]*(\.[\pL_][\pL\d_$]*)+$`)

// admit registers a custom name.
func (s *Store) admit(name string) error {
	key := strings.ToLower(name)
	switch {
	case s.custom[key]:
		return nil
	case !strings.Contains(key, ".") || strings.HasPrefix(key, "portico."):
		return unrecognized(name)
	case len(key) > 4*maxName || !customName.MatchString(key):
		return sqlerr.New(pgerrcode.InvalidName, "invalid configuration parameter name %q", name)
	case len(s.custom) >= MaxCustom:
		return sqlerr.New(pgerrcode.ProgramLimitExceeded, "a session can hold at most %d custom settings", MaxCustom)
	case s.custom == nil:
		s.custom = map[string]bool{}
	}
	s.custom[key] = true
	return nil
}

func unrecognized(name string) error {
	return sqlerr.New(pgerrcode.UndefinedObject, "unrecognized configuration parameter %q", name)
}

// Invalid refuses a value for a setting.
func Invalid(name, text string) *sqlerr.Error {
	return sqlerr.New(pgerrcode.InvalidParameterValue, "invalid value for parameter %q: %q", name, text)
}
