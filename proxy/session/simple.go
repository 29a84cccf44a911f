package session

import "portico/rewrite/parse"

// Query runs a request of the simple protocol, up to its first error.
func (s *Session) Query(request string) error {
	defer s.leave()
	if err := s.enter(request); err != nil {
		return err
	}
	s.CloseStatement("")
	if st, ok := s.recognize(request); ok {
		return s.runWhole(st, true)
	}
	sources, err := s.registry.parse(request)
	if err != nil {
		return err
	}
	if len(sources) == 0 {
		return s.runWhole(statement{}, true)
	}
	s.batch = len(sources) > 1
	for i, source := range sources {
		if err := s.runSource(source, i == len(sources)-1); err != nil {
			return err
		}
	}
	s.batch = false
	return nil
}

// recognize is the fast path, for one query without parameters.
func (s *Session) recognize(request string) (statement, bool) {
	if s.status == Failed {
		return statement{}, false
	}
	query := s.engine.PrepareText(s.caller(), request)
	s.queried = s.queried || query != nil
	return statement{request: request, query: query}, query != nil
}

func (s *Session) runSource(source parse.Statement, last bool) error {
	if err := s.nextStatement(); err != nil {
		return err
	}
	st, err := s.analyze(source, nil)
	if err != nil {
		return err
	}
	if err := checkNoParams(st.params); err != nil {
		return err
	}
	return s.runWhole(st, last)
}

// runWhole commits before it reports the last statement, so that a failed commit is that statement's error.
func (s *Session) runWhole(st statement, last bool) error {
	shape, err := s.shape(&st)
	if err != nil {
		return err
	}
	if fetch := st.source.Node.GetFetchStmt(); shape.HasRows && fetch != nil && s.portals[fetch.Portalname].binary {
		shape.Formats = allBinary(len(shape.Fields))
	}
	s.ClosePortal("")
	p := &s.scratch
	*p = portal{statement: st, shape: shape, cursor: cursor{session: s}}
	tag, err := s.runScratch()
	*p = portal{}
	if err == nil && last && s.status == Idle {
		err = s.commit()
	}
	switch {
	case err != nil:
	case st.isEmpty():
		s.client.Empty()
	default:
		s.client.Complete(tag)
	}
	return err
}

func (s *Session) runScratch() (Tag, error) {
	p := &s.scratch
	defer p.release()
	if !p.shape.HasRows {
		return s.command(p)
	}
	if err := s.open(p); err != nil {
		return Tag{}, err
	}
	described := false
	describe := func() {
		if !described {
			s.client.Columns(p.shape.Fields, p.shape.Formats)
			described = true
		}
	}
	// As in PostgreSQL, a query's columns come even before an error, and a command's only before its result.
	if p.isQuery() {
		describe()
	}
	sent, err := p.each(0, func(row []byte) error {
		describe()
		return s.client.Row(row)
	})
	if err == nil {
		describe()
	}
	return p.tag(sent), err
}
