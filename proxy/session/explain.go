package session

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgerrcode"
	pg "github.com/pganalyze/pg_query_go/v6"

	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
	"portico/proxy/engine"
)

type explainOptions struct{ json, analyze, costs, timing, summary bool }

func readExplainOptions(options []*pg.Node) (explainOptions, error) {
	flags, format := map[string]bool{}, "text"
	for _, node := range options {
		var err error
		switch option := node.GetDefElem(); option.Defname {
		case "analyze", "costs", "timing", "summary", "verbose", "settings", "buffers", "wal":
			flags[option.Defname], err = optionFlag(option)
		case "format":
			format, err = optionText(option)
		default:
			err = sqlerr.New(pgerrcode.SyntaxError, "unrecognized EXPLAIN option %q", option.Defname).At(option.Location)
		}
		if err != nil {
			return explainOptions{}, err
		}
	}
	analyze := flags["analyze"]
	switch {
	case format == "xml" || format == "yaml":
		return explainOptions{}, sqlerr.Unsupported("EXPLAIN (FORMAT %s)", strings.ToUpper(format))
	case format != "text" && format != "json":
		return explainOptions{}, sqlerr.New(pgerrcode.InvalidParameterValue, `unrecognized value for EXPLAIN option "format": %q`, format)
	case !analyze && (flags["timing"] || flags["wal"]):
		return explainOptions{}, sqlerr.New(pgerrcode.InvalidParameterValue, "EXPLAIN options TIMING and WAL require ANALYZE")
	}
	flag := func(name string, otherwise bool) bool {
		on, given := flags[name]
		return on || !given && otherwise
	}
	return explainOptions{format == "json", analyze, flag("costs", true), flag("timing", analyze), flag("summary", analyze)}, nil
}

func (o explainOptions) fields() []engine.Field {
	fields := textFields("QUERY PLAN")
	if o.json {
		fields[0].Type = types.JSON.Plain()
	}
	return fields
}

// explanation is a plan, and what ANALYZE measured of the whole statement. Times are in milliseconds.
// Costs and estimates are zero: a warehouse's would tell of rows that the user cannot see.
type explanation struct {
	explainOptions
	root                      *engine.PlanNode
	rows                      int64
	planning, firstRow, total float64
}

func (s *Session) explain(p *portal, stmt *pg.ExplainStmt) error {
	options, err := readExplainOptions(stmt.Options)
	if err != nil {
		return err
	}
	query, args := p.query, p.args
	if execute := stmt.Query.GetExecuteStmt(); execute != nil {
		if query, args, err = s.resolve(execute); err != nil {
			return err
		}
	}
	e, began := &explanation{explainOptions: options}, time.Now()
	scope := s.openScope()
	e.root, err = s.engine.Explain(scope.ctx, s.caller(), query, args)
	s.closeScope(scope)
	if e.planning = millisecondsSince(began); err == nil && e.analyze {
		err = s.measure(e, query, args)
	}
	if err != nil {
		return err
	}
	result := &textRows{}
	for _, line := range e.lines() {
		result.rows = append(result.rows, []string{line})
	}
	p.rows = result
	return nil
}

func (s *Session) measure(e *explanation, query *engine.Prepared, args []any) (err error) {
	run, began := &portal{cursor: cursor{session: s}}, time.Now()
	defer run.release()
	if err := s.start(run, query, args); err != nil {
		return err
	}
	e.firstRow = millisecondsSince(began)
	e.rows, err = run.each(0, func([]byte) error { return nil })
	e.total = millisecondsSince(began)
	return err
}

func millisecondsSince(start time.Time) float64 {
	return float64(time.Since(start).Microseconds()) / 1000
}

func (e *explanation) lines() []string {
	if e.json {
		return []string{e.document()}
	}
	lines := e.appendLines(nil, e.root, "", "  ")
	if e.summary {
		lines = append(lines, fmt.Sprintf("Planning Time: %.3f ms", e.planning))
	}
	if e.summary && e.analyze {
		lines = append(lines, fmt.Sprintf("Execution Time: %.3f ms", e.total))
	}
	return lines
}

func (e *explanation) appendLines(lines []string, node *engine.PlanNode, lead, indent string) []string {
	line := lead + node.Kind
	if node.Relation != "" {
		line += " on " + node.Relation
	}
	if e.costs {
		line += "  (cost=0.00..0.00 rows=0 width=0)"
	}
	if node == e.root && e.timing {
		line += fmt.Sprintf(" (actual time=%.3f..%.3f rows=%d loops=1)", e.firstRow, e.total, e.rows)
	} else if node == e.root && e.analyze {
		line += fmt.Sprintf(" (actual rows=%d loops=1)", e.rows)
	}
	lines = append(lines, line)
	for _, detail := range node.Details {
		for part := range strings.SplitSeq(detail[0]+": "+detail[1], "\n") {
			lines = append(lines, indent+part)
		}
	}
	for _, child := range node.Children {
		lines = e.appendLines(lines, child, indent+"->  ", indent+"      ")
	}
	return lines
}

// document is written by hand because the order of its keys matters to readers.
func (e *explanation) document() string {
	text := e.appendObject([]byte(`[{"Plan":`), e.root)
	if e.summary {
		text = fmt.Appendf(text, `,"Planning Time":%.3f`, e.planning)
	}
	if e.summary && e.analyze {
		text = fmt.Appendf(text, `,"Execution Time":%.3f`, e.total)
	}
	var indented bytes.Buffer
	_ = json.Indent(&indented, append(text, "}]"...), "", "  ") // the text is well formed
	return indented.String()
}

func (e *explanation) appendObject(text []byte, node *engine.PlanNode) []byte {
	text = value.AppendJSONString(append(text, `{"Node Type":`...), node.Kind)
	if node.Relation != "" {
		text = value.AppendJSONString(append(text, `,"Relation Name":`...), node.Relation)
	}
	if e.costs {
		text = append(text, `,"Startup Cost":0.00,"Total Cost":0.00,"Plan Rows":0,"Plan Width":0`...)
	}
	if node == e.root && e.timing {
		text = fmt.Appendf(text, `,"Actual Startup Time":%.3f,"Actual Total Time":%.3f`, e.firstRow, e.total)
	}
	if node == e.root && e.analyze {
		text = fmt.Appendf(text, `,"Actual Rows":%d,"Actual Loops":1`, e.rows)
	}
	for _, detail := range node.Details {
		text = value.AppendJSONString(append(value.AppendJSONString(append(text, ','), detail[0]), ':'), detail[1])
	}
	separator := `,"Plans":[`
	for _, child := range node.Children {
		text, separator = e.appendObject(append(text, separator...), child), ","
	}
	if len(node.Children) > 0 {
		text = append(text, ']')
	}
	return append(text, '}')
}
