package session

import (
	"maps"
	"slices"

	"portico/proxy/pgcatalog"
)

// Reset is what RESET would bring a setting back to.
func (s *Session) Reset(name string) string { return s.settings.Initial(name) }

// Peers are the connections of the session's user.
func (s *Session) Peers() []Activity {
	return slices.DeleteFunc(s.registry.Activities(), func(a Activity) bool { return a.User != s.user })
}

// Signal cancels the statement of a peer, or ends the peer. Another user's session does not exist.
func (s *Session) Signal(pid int32, terminate bool) bool {
	switch peer := s.registry.find(pid); {
	case peer == nil || peer.user != s.user:
		return false
	case terminate:
		peer.terminate(ErrTerminated)
	default:
		peer.stop(errCancelled)
	}
	return true
}

// Statements are the prepared statements that have names.
func (s *Session) Statements() (list []pgcatalog.Statement) {
	for _, name := range slices.Sorted(maps.Keys(s.statements)) {
		if st := s.statements[name]; name != "" {
			list = append(list, pgcatalog.Statement{Name: name, Text: st.request, Made: st.made, Params: st.params, FromSQL: st.fromSQL})
		}
	}
	return list
}

// Cursors are the cursors and portals that have names.
func (s *Session) Cursors() (list []pgcatalog.Cursor) {
	for _, name := range slices.Sorted(maps.Keys(s.portals)) {
		if p := s.portals[name]; name != "" {
			list = append(list, pgcatalog.Cursor{
				Name: name, Text: p.request, Made: p.made, Holdable: p.hold, Binary: p.binary, Scrolls: p.scroll != noScroll,
			})
		}
	}
	return list
}
