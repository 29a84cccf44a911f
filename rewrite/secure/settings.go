package secure

import (
	"slices"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/rewrite/plan"
)

// setting is something that a client chooses, and that changes what a conversion gives.
type setting struct {
	name, standard string
	isStandard     func(*value.Env) bool
	governs        func(from, to *types.Type) bool
}

var settings = []*setting{
	{"TimeZone", "UTC", (*value.Env).InUTC, func(from, to *types.Type) bool {
		return holds(from, types.TimestampTZ) || holds(to, types.TimestampTZ, types.TimeTZ)
	}},
	{"DateStyle", "ISO, MDY", func(env *value.Env) bool { return env.DateOrder == value.Standard.DateOrder }, func(from, to *types.Type) bool {
		return isText(from) && isMoment(elementOf(to))
	}},
	{"IntervalStyle", "postgres", func(env *value.Env) bool { return env.IntervalStyle == value.Standard.IntervalStyle }, func(from, to *types.Type) bool {
		return holds(from, types.Interval) && isText(to)
	}},
	{"extra_float_digits", "1", func(env *value.Env) bool { return env.ExtraFloatDigits > 0 }, func(from, to *types.Type) bool {
		return holds(from, types.Float4, types.Float8) && isText(to)
	}},
}

func isText(t *types.Type) bool { return elementOf(t).Category == types.StringCategory }

// holds reports whether t is one of the types, or an array or a row with one inside.
func holds(t *types.Type, list ...*types.Type) bool {
	t = elementOf(t)
	return slices.Contains(list, t) || slices.ContainsFunc(t.Fields, func(f types.Field) bool { return holds(f.Type.Type, list...) })
}

// Admit refuses a run whose settings would shift one of the plan's policies.
func (p *Plan) Admit(env *value.Env) error {
	for _, s := range settings {
		if p.follows[s] && !s.isStandard(env) {
			return sqlerr.New(pgerrcode.InsufficientPrivilege, "permission denied: a policy on this data holds only under the standard %s", s.name).
				WithHint("Run SET %s = '%s' first.", s.name, s.standard)
		}
	}
	return nil
}

// settingsOf finds the settings that the policies follow. The binder has already pinned the usual uses of the time zone.
func settingsOf(policies []plan.Expr, definitions *plan.Definitions) map[*setting]bool {
	follows := map[*setting]bool{}
	convert := func(from, to *types.Type) {
		for _, s := range settings {
			follows[s] = follows[s] || from != to && s.governs(from, to)
		}
	}
	// A stable function is taken to write its arguments as text, and to read its result in the session's zone.
	apply := func(fn *types.Function, result *types.Type, args []plan.Expr) {
		if readsSettings := fn.Volatility == types.Stable || fn.Name == "age"; readsSettings && (fn.Name != "date_trunc" || len(args) == 2) {
			convert(types.Unknown, result)
			for _, arg := range args {
				convert(arg.Spec().Type, types.Text)
			}
		}
	}
	visitor := plan.Visitor{Expr: func(place *plan.Expr) bool {
		switch e := (*place).(type) {
		case *plan.Column: // every dialect reads one kind of moment as another in UTC
			if stored := definitions.Physical[e].Physical.Type.Type; stored != nil && (!isMoment(stored) || !isMoment(e.Type.Type)) {
				convert(stored, e.Type.Type)
			}
		case *plan.Cast:
			convert(e.Arg.Spec().Type, e.Type.Type)
		case *plan.Call:
			apply(e.Func, e.Type.Type, e.Args)
		case *plan.AggregateCall:
			apply(e.Func, e.Type.Type, e.Args)
		case *plan.Quantified:
			apply(e.Operator.Function, types.Bool, []plan.Expr{e.Left, e.Array})
		}
		return true
	}}
	for _, policy := range policies {
		visitor.WalkExpr(&policy)
	}
	return follows
}
