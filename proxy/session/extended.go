package session

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

// Parse prepares a statement. A parameter whose type is 0, or is left out, has it inferred.
func (s *Session) Parse(name, request string, paramTypes []uint32) error {
	defer s.leave()
	if err := s.enter(request); err != nil {
		return err
	}
	if name == "" {
		s.CloseStatement("")
	}
	st, err := s.analyzeRequest(request, paramTypes)
	if err != nil {
		return err
	}
	if err := s.interruption(); err != nil {
		return err
	}
	return s.store(name, st)
}

func (s *Session) analyzeRequest(request string, paramTypes []uint32) (statement, error) {
	if len(paramTypes) == 0 && !strings.Contains(request, "$1") {
		if st, ok := s.recognize(request); ok {
			return st, nil
		}
	}
	declared := make([]*types.Type, len(paramTypes))
	for i, oid := range paramTypes {
		if oid == 0 || oid == types.Unknown.OID {
			continue
		}
		if declared[i] = types.ByOID(oid); declared[i] == nil {
			return statement{}, sqlerr.New(pgerrcode.UndefinedObject, "type with OID %d does not exist", oid)
		}
	}
	sources, err := s.registry.parse(request)
	switch {
	case err != nil:
		return statement{}, err
	case len(sources) == 0:
		return statement{request: request, params: declared}, checkDeclared(declared)
	case len(sources) > 1:
		return statement{}, sqlerr.New(pgerrcode.SyntaxError, "cannot insert multiple commands into a prepared statement")
	}
	return s.analyze(sources[0], declared)
}

// Binding is the content of a Bind message. No format code means text, and a single one applies to all.
type Binding struct {
	Portal, Statement string
	ParamFormats      []int16
	Params            [][]byte
	ResultFormats     []int16
}

// Bind makes a portal. It keeps nothing of the parameters' bytes.
func (s *Session) Bind(b Binding) error {
	st, err := s.findStatement(b.Statement)
	if err != nil {
		return err
	}
	defer s.leave()
	if err := s.enter(st.request); err != nil {
		return err
	}
	if len(b.Params) != len(st.params) {
		return sqlerr.New(pgerrcode.ProtocolViolation, "bind message supplies %d parameters, but prepared statement %q requires %d",
			len(b.Params), b.Statement, len(st.params))
	}
	if err := s.checkNotFailed(st.source.Node); err != nil {
		return err
	}
	if b.Portal == "" {
		s.ClosePortal("")
	}
	if err := s.refresh(st); err != nil {
		return err
	}
	p := &portal{statement: *st}
	if p.args, err = s.readParams(st.params, b); err != nil {
		return err
	}
	if p.shape, err = s.shape(st); err != nil {
		return err
	}
	if p.shape.HasRows {
		if p.shape.Formats, err = spread(b.ResultFormats, len(p.shape.Fields), "result"); err != nil {
			return err
		}
	}
	if err := s.interruption(); err != nil {
		return err
	}
	return s.addPortal(b.Portal, p)
}

// spread gives each column its own format code, or returns nil if all are text.
func spread(codes []int16, columns int, of string) ([]int16, error) {
	if len(codes) > 1 && len(codes) != columns {
		return nil, sqlerr.New(pgerrcode.ProtocolViolation, "bind message has %d %s formats but needs %d", len(codes), of, columns)
	}
	for _, code := range codes {
		if code != 0 && code != 1 {
			return nil, sqlerr.New(pgerrcode.InvalidParameterValue, "unsupported format code: %d", code)
		}
	}
	switch {
	case !slices.Contains(codes, 1):
		return nil, nil
	case len(codes) == columns:
		return codes, nil
	}
	return allBinary(columns), nil
}

func allBinary(columns int) []int16 { return slices.Repeat([]int16{1}, columns) }

func (s *Session) readParams(params []*types.Type, b Binding) ([]any, error) {
	formats, err := spread(b.ParamFormats, len(params), "parameter")
	if err != nil || len(params) == 0 {
		return nil, err
	}
	args, env := make([]any, len(params)), s.engine.Env(s.caller())
	for i, data := range b.Params {
		if args[i], err = readValue(params[i], data, formats != nil && formats[i] == 1, env); err != nil {
			return nil, err
		}
	}
	return args, nil
}

func readValue(t *types.Type, data []byte, binary bool, env *value.Env) (any, error) {
	if data == nil {
		return nil, nil
	}
	if binary {
		return value.ParseBinary(t, data, env)
	}
	text := string(data)
	if err := value.CheckEncoding(text); err != nil {
		return nil, err
	}
	return value.Parse(t, text, env)
}

// DescribeStatement runs nothing.
func (s *Session) DescribeStatement(name string) ([]*types.Type, Shape, error) {
	st, err := s.findStatement(name)
	if err != nil {
		return nil, Shape{}, err
	}
	defer s.leave()
	if err := s.enter(st.request); err != nil {
		return nil, Shape{}, err
	}
	shape, err := s.shape(st)
	if err != nil {
		return nil, Shape{}, err
	}
	if shape.HasRows && s.status == Failed {
		return nil, Shape{}, errFailed
	}
	return st.params, shape, s.refresh(st)
}

// DescribePortal runs nothing.
func (s *Session) DescribePortal(name string) (Shape, error) {
	p, err := s.findPortal("portal", name)
	if err != nil || !p.shape.HasRows {
		return Shape{}, err
	}
	defer s.leave()
	if err := s.enter(p.request); err != nil {
		return Shape{}, err
	}
	if s.status == Failed {
		return Shape{}, errFailed
	}
	return p.shape, s.revalidate(p)
}

// Execute runs a portal until it ends or has sent limit rows. A limit below one means none.
func (s *Session) Execute(name string, limit int64) error {
	p, err := s.findPortal("portal", name)
	if err != nil {
		return err
	}
	defer s.leave()
	if err := s.enter(p.request); err != nil {
		return err
	}
	if p.isEmpty() {
		s.client.Empty()
		return nil
	}
	if err := s.checkNotFailed(p.source.Node); err != nil {
		return err
	}
	if err := p.checkRunnable(name); err != nil {
		return err
	}
	if err := s.revalidate(p); err != nil {
		return err
	}
	if p.shape.HasRows {
		return s.executeRows(p, limit)
	}
	p.failed = true // a command runs once
	tag, err := s.command(p)
	if err == nil {
		s.client.Complete(tag)
	}
	return err
}

func (s *Session) executeRows(p *portal, limit int64) error {
	if !p.opened {
		if err := s.open(p); err != nil {
			p.fail()
			return err
		}
	}
	sent, err := p.each(limit, s.client.Row)
	if err != nil {
		return err
	}
	if limit <= 0 || sent < limit {
		s.client.Complete(p.tag(sent))
		return nil
	}
	if p.source.Node.GetFetchStmt() != nil {
		// The cursor must be where the whole FETCH leaves it before another statement looks.
		if err := p.spill(); err != nil {
			return err
		}
	}
	s.client.Suspended()
	return nil
}

// CloseStatement forgets a statement, if there is one. Its portals live on.
func (s *Session) CloseStatement(name string) { delete(s.statements, name) }

// ClosePortal closes a portal or cursor, if there is one.
func (s *Session) ClosePortal(name string) {
	if p := s.portals[name]; p != nil {
		delete(s.portals, name)
		p.release()
	}
}
