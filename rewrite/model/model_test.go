package model_test

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"

	"portico/catalog"
	"portico/config"
	"portico/rewrite/model"
)

const project = `workspace: w
deployments: [{name: d}]
connections:
  - {name: c, type: duckdb}
  - {name: p, type: postgres, url: 'postgres://one@127.0.0.1/db'}
  - {name: q, type: postgres, url: 'postgresql://two@127.0.0.1:5432/db?sslmode=disable'}
  - {name: r, type: postgres, url: 'postgres://one@127.0.0.1/other'}
datasets:
  - {name: u, primary_connection: p, table: public.u, columns: [{name: id, type: int}]}
  - {name: t, primary_connection: c, table: main.covered, columns: [{name: id, type: int}, {name: ref, type: int}, {name: word, type: text}]}
`

func node(name, rest string) string {
	return fmt.Sprintf("{node: %s, dataset: t, dimensions: [{name: id, role: primary_key}], %s}\n---\n", name, rest)
}

func join(from, to string) string {
	return fmt.Sprintf("{name: %s_%s, from: %[1]s, node: %[2]s, on: %[1]s.ref = %[2]s.id}", from, to)
}

func load(cml string) (*config.Project, error) {
	files := fstest.MapFS{"portico.yaml": {Data: []byte(project)}, "m.cml": {Data: []byte(cml)}}
	return config.LoadFS(files, func(string) (string, bool) { return "", false })
}

func compile(cml string) (*model.Model, error) {
	loaded, err := load(cml)
	if err != nil {
		return nil, err
	}
	workspace, err := catalog.Build(loaded)
	if err != nil {
		return nil, err
	}
	compiled, mistakes := model.Compile(workspace)
	return compiled, mistakes.Err()
}

const counted = "measures: [{name: n, type: count}]"

var fourNodes = node("a", counted) + node("b", counted) + node("c", counted) + node("d", counted)

func domain(reveal string, joins ...string) string {
	return fourNodes + fmt.Sprintf("{domain: x, nodes: [a, b, c, d], joins: [%s], reveals: [{name: r, node: a, %s}]}", strings.Join(joins, ", "), reveal)
}

var diamond = []string{join("a", "b"), join("a", "c"), join("b", "d"), join("c", "d")}

func TestMistakes(t *testing.T) {
	doubling := "{name: f0, sql: id + 1}"
	for i := range 30 {
		doubling += fmt.Sprintf(", {name: f%d, sql: f%d + f%[2]d}", i+1, i)
	}
	for want, cml := range map[string]string{
		`m.cml:4:26: unknown field or column "wrod"; did you mean "word"?`:                     "node: a\ndataset: t\ndimensions:\n  - {name: x, sql: upper(wrod)}",
		`dimension "wrd" has no sql, and dataset "t" has no such column; did you mean "word"?`: "{node: a, dataset: t, dimensions: [{name: wrd}]}",
		"syntax error":                            node("a", "measures: [{name: m, type: sum, sql: id +}]"),
		"function sum(text) does not exist":       node("a", "measures: [{name: m, type: sum, sql: word}]"),
		"nested. The type aggregates sql already": node("a", "measures: [{name: m, type: sum, sql: sum(id)}]"),
		"must be inside an aggregate":             node("a", "measures: [{name: m, sql: ref + 1}]"),
		"must have an aggregate":                  node("a", "measures: [{name: m, sql: '1'}]"),
		"must be type boolean":                    node("a", "measures: [{name: m, type: count, filter: word}]"),
		"has no value in one row":                 node("a", "measures: [{name: m, type: count}, {name: k, type: sum, sql: m}]"),
		"is defined in terms of itself":           node("a", "measures: [{name: m, type: derived, sql: k}, {name: k, type: derived, sql: m}]"),
		"aggregate functions are not allowed":     "{node: a, dataset: t, dimensions: [{name: x, sql: max(id)}]}",
		"function pg_sleep is not supported":      "{node: a, dataset: t, dimensions: [{name: x, sql: pg_sleep(1)}]}",
		"more than 100000 terms":                  "{node: a, dataset: t, dimensions: [" + doubling + "]}",
		`no join leads from "a" to "b"`:           node("a", "measures: [{name: m, type: derived, sql: b.n}]") + node("b", counted),
		"operator does not exist: text = integer": node("a", "joins: [{node: b, on: a.word = b.id}]") + node("b", counted),
		`it must relate "a" and "b"`:              node("a", "joins: [{node: b, on: a.ref = a.id}]") + node("b", counted),
		`both nodes have "id"`:                    node("a", "joins: [{node: b, on: a.ref = id}]") + node("b", counted),
		"to itself is a cycle":                    node("a", "joins: [{node: a, on: a.ref = a.id}]"),
		`unknown node "z"`:                        node("a", "joins: [{node: z, on: a.ref = z.id}]"),
		"form a cycle: a -> b -> c -> a":          domain("fields: [a.id]", join("a", "b"), join("b", "c"), join("c", "a")),
		`two paths lead from "a" to "d"`:          domain("fields: [d.n]", diamond...),
		`no join of domain "x" leads from "a" to`: domain("fields: [a.id], filter: c.id > 0", join("a", "b")),
		`unknown join "b_e"; did you mean`:        domain("fields: [d.n], via: [b_e]", diamond...),
		`unknown field "m"`:                       domain("fields: [a.m]"),
		`dataset "t" already covers this table`:   "{node: a, table: COVERED, connection: c}",
		`dataset "u" already covers this table`:   "{node: a, table: u, connection: q}\n---\n{node: b, table: u, connection: r}",
		`dataset "a" already covers this table`:   "{node: a, table: v, connection: p}\n---\n{node: b, table: v, connection: p}",
		"only a measure of type count can have *": node("a", "measures: [{name: m, type: count_distinct, sql: '*'}, {name: k, type: count, sql: '*'}]"),
	} {
		if _, err := compile(cml); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "\n") && !strings.Contains(want, "two paths") {
			t.Errorf("got %v; want one mistake with %q", err, want)
		}
	}
}

func TestSQLFindsNamesInAnyCase(t *testing.T) {
	_, err := compile(`{node: Big, dataset: t, dimensions: [{name: ID}, {name: Loud, sql: upper(Big.WORD)}, {name: x, sql: Loud || '!'}],
  measures: [{name: Total, type: sum, sql: ref}, {name: Each, type: derived, sql: Total / Small.N}], joins: [{node: Small, on: Big.ID = Small.ref}]}
---
{node: Small, dataset: t, measures: [{name: N, type: count}]}`)
	if err != nil {
		t.Error(err)
	}
}

func TestSQLIsCheckedInADraft(t *testing.T) {
	loaded, err := load(node("a", "measures: [{name: m, type: sum, sql: wrod}, {name: k, type: derived, sql: b.n}], joins: [{node: b, on: a.ref = b.id}, {node: z, on: 'true'}]") +
		"{node: b, dataset: none, dimensions: [{name: id}], " + counted + "}\n---\n{domain: x, nodes: [a, y], reveals: [{name: r, node: y, fields: [a.no]}]}")
	if err != nil {
		t.Fatal(err)
	}
	if _, mistakes := model.Compile(catalog.Draft(loaded)); len(mistakes) != 1 || !strings.Contains(mistakes[0].Message, `"wrod"`) {
		t.Errorf("got %v", mistakes)
	}
}

func TestViaPicksAPath(t *testing.T) {
	for via, want := range map[string]string{"b_d": "b", "c_d": "c", "a_b": "b", "a_c": "c"} {
		m, err := compile(domain("fields: [b.id as b, c.id as c, d.n], via: ["+via+"]", diamond...))
		if err != nil {
			t.Fatal(via, err)
		}
		if steps, _ := m.Path(m.Workspace.Reveal("r"), nil, m.Workspace.Node("d")); len(steps) != 2 || steps[0].Node.Name != want {
			t.Errorf("via %s: the path to d goes by %s", via, steps[0].Node.Name)
		}
	}
}

func TestViaPicksOneOfTwoJoinsToANode(t *testing.T) {
	for _, via := range []string{"a_b", "other"} {
		m, err := compile(domain("fields: [c.n], via: ["+via+"]", join("a", "b"), "{name: other, from: a, node: b, on: a.id = b.id}", join("b", "c")))
		if err != nil {
			t.Fatal(via, err)
		}
		if steps, _ := m.Path(m.Workspace.Reveal("r"), nil, m.Workspace.Node("c")); steps[0].Join.Name != via {
			t.Errorf("via %s: the path takes %s", via, steps[0].Join.Name)
		}
	}
}

func TestAJoinThatBothNodesDeclareIsOnePath(t *testing.T) {
	m, err := compile(domain("fields: [b.n]", "{from: b, node: a, on: b.id = a.ref AND b.word = a.word}",
		"{from: a, node: b, type: inner, on: a.word = b.word and a.ref=b.id}"))
	if err != nil {
		t.Fatal(err)
	}
	if steps, _ := m.Path(m.Workspace.Reveal("r"), nil, m.Workspace.Node("b")); !steps[0].IsForward() || steps[0].Join.Type != "inner" {
		t.Errorf("the step takes %+v", steps[0].Join)
	}
}

func TestRisks(t *testing.T) {
	m, err := compile(fourNodes + "{node: e, dataset: t, " + counted + `, joins: [{node: a, on: e.ref = a.id}, {node: b, on: e.ref = b.ref}]}
---
{domain: x, nodes: [a, c, d], joins: [{from: a, node: c, on: a.id = c.id}, {from: a, node: d, on: d.ref = a.id::bigint}]}`)
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, risk := range m.Risks() {
		got = append(got, fmt.Sprint(risk.Join.From.Name, risk.Join.To.Name, " ", risk.Cardinality, risk.Notes))
	}
	want := `ac one-to-one[]
ad one-to-many[fans out a, whose measures still count each row once]
ea many-to-one[fans out a, whose measures still count each row once]
eb many-to-many[fans out e, which has no primary key, so its measures are refused across this join fans out b, whose measures still count each row once]`
	if strings.Join(got, "\n") != want {
		t.Errorf("got\n%s", strings.Join(got, "\n"))
	}
}
