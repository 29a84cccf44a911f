package bind

import (
	"slices"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/types"
	"portico/rewrite/plan"
)

// The parser's bits in WindowDef.FrameOptions. An end's bit is its start's, shifted left by one.
const (
	frameIsGiven = 0x1
	frameRange   = 0x2
	frameGroups  = 0x8
)

var (
	frameModes      = map[int32]string{frameRange: "RANGE", 0x4: "ROWS", frameGroups: "GROUPS"}
	frameExclusions = map[int32]string{0x8000: "CURRENT ROW", 0x10000: "GROUP", 0x20000: "TIES"}
	frameBounds     = map[int32]string{
		0x20: "UNBOUNDED PRECEDING", 0x80: "UNBOUNDED FOLLOWING", 0x200: "CURRENT ROW", 0x800: "PRECEDING", 0x2000: "FOLLOWING",
	}
)

func frameWord(words map[int32]string, options int32) string {
	for bit, word := range words {
		if options&bit != 0 {
			return word
		}
	}
	return ""
}

func (b *binder) declareWindows(s *scope, nodes []*pg.Node) {
	for _, node := range nodes {
		def := node.GetWindowDef()
		if b.spend(len(s.windows)/16) && s.namedWindow(def.Name) != nil {
			b.fail(def.Location, pgerrcode.WindowingError, "window %q is already defined", def.Name)
		}
		s.windows = append(s.windows, b.inheritWindow(s, def))
	}
}

func (s *scope) namedWindow(name string) *pg.WindowDef {
	if i := slices.IndexFunc(s.windows, func(def *pg.WindowDef) bool { return def.Name == name }); i >= 0 {
		return s.windows[i]
	}
	return nil
}

func (b *binder) findWindow(s *scope, name string, at int32) *pg.WindowDef {
	if def := s.namedWindow(name); def != nil {
		return def
	}
	b.fail(at, pgerrcode.UndefinedObject, "window %q does not exist", name)
	return &pg.WindowDef{}
}

// inheritWindow fills in the clauses that a definition takes from the window that it starts from.
func (b *binder) inheritWindow(s *scope, def *pg.WindowDef) *pg.WindowDef {
	if def.Refname == "" || b.err != nil {
		return def
	}
	base := b.findWindow(s, def.Refname, def.Location)
	switch {
	case def.PartitionClause != nil:
		b.fail(def.Location, pgerrcode.WindowingError, "cannot override PARTITION BY clause of window %q", def.Refname)
	case def.OrderClause != nil && base.OrderClause != nil:
		b.fail(def.Location, pgerrcode.WindowingError, "cannot override ORDER BY clause of window %q", def.Refname)
	case base.FrameOptions&frameIsGiven != 0:
		b.fail(def.Location, pgerrcode.WindowingError, "cannot copy window %q because it has a frame clause", def.Refname)
	}
	return &pg.WindowDef{
		Name: def.Name, PartitionClause: base.PartitionClause, OrderClause: slices.Concat(base.OrderClause, def.OrderClause),
		FrameOptions: def.FrameOptions, StartOffset: def.StartOffset, EndOffset: def.EndOffset, Location: def.Location,
	}
}

func (b *binder) window(s *scope, def *pg.WindowDef) *plan.Window {
	defer s.enter(inWindow)()
	if def.Name != "" {
		def = b.findWindow(s, def.Name, def.Location)
	} else {
		def = b.inheritWindow(s, def)
	}
	window := &plan.Window{OrderBy: b.sortExpressions(s, def.OrderClause)}
	for _, node := range def.PartitionClause {
		window.Partition = append(window.Partition, b.known(b.expr(s, node)))
		b.requireComparable(last(window.Partition).Spec().Type, "equality", start(node))
	}
	options := def.FrameOptions
	if options&frameIsGiven == 0 {
		return window
	}
	if options&frameGroups != 0 && window.OrderBy == nil {
		b.fail(def.Location, pgerrcode.WindowingError, "GROUPS mode requires an ORDER BY clause")
	}
	bound := func(bits int32, offset *pg.Node) plan.Bound {
		bound := plan.Bound{Kind: frameWord(frameBounds, bits)}
		if offset != nil && options&frameRange != 0 {
			bound.Offset = b.rangeOffset(s, window, offset, def.Location)
		} else {
			bound.Offset = b.count(s, offset, frameWord(frameModes, options))
		}
		return bound
	}
	window.Frame = &plan.Frame{
		Mode: frameWord(frameModes, options), Exclude: frameWord(frameExclusions, options),
		Start: bound(options, def.StartOffset), End: bound(options>>1, def.EndOffset),
	}
	return window
}

func (b *binder) rangeOffset(s *scope, window *plan.Window, node *pg.Node, at int32) plan.Expr {
	if len(window.OrderBy) != 1 {
		return b.fail(at, pgerrcode.WindowingError, "RANGE with offset PRECEDING/FOLLOWING requires exactly one ORDER BY column")
	}
	offset, key := b.rowless(s, node, "RANGE"), window.OrderBy[0].Expr.Spec().Type
	var want *types.Type
	switch {
	case key.IsInteger():
		want = types.Int8
	case key.IsFloat():
		want = types.Float8
	case key == types.Numeric:
		want = key
	case key.Category == types.DateTimeCategory || key == types.Interval:
		want = types.Interval
	}
	if want == nil || !canCoerce(offset.Spec().Type, want, types.Implicit) {
		return b.refuse(start(node), "RANGE with offset PRECEDING/FOLLOWING for column type %s and offset type %s", key, offset.Spec().Type)
	}
	return b.coerce(offset, want)
}
