package config

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestSQLMistakesPointIntoTheFile(t *testing.T) {
	for _, written := range []string{
		"HERE", "é = HERE", "a = HERE   ", "\ta = HERE", "a   =  HERE # comment", "a\n    and b\n\n    and HERE", "\n    a and\n    HERE",
		"&anchor a = HERE", "!!str a = HERE", `'x = ''it''''s'' and HERE'`, "'a\n    HERE'",
		`"\"n\"\n\tn = '\u00e9\x41\\' and HERE"`, "\"a \\\n    \\ b HERE\"", `"\_ HERE"`,
		"|\n    a\n      and 'é'\n\n    and HERE\n    or b", ">- # comment\n    a\n    and HERE", "|2\n      HERE",
		"${LONG} = '${EMPTY}$${' or ${SECRET} HERE ${LONG}",
	} {
		text := "data_keys:\n- name: k\n  dataset: d\n  filter: " + written + "\n"
		filter := mustLoad(t, "a.portico.yaml", text).Keys[0].Filter
		before, _, _ := strings.Cut(text, "HERE")
		line := before[strings.LastIndex(before, "\n")+1:]
		want := Position{"a.portico.yaml", strings.Count(before, "\n") + 1, utf8.RuneCountInString(line) + 1}
		expect(t, written, filter.Mistake(strings.Index(filter.Text, "HERE"), "").At, want)
	}
}

func TestSQLMistakesAtTheEdges(t *testing.T) {
	filter := mustLoad(t, "a.portico.yaml", `data_keys: [{name: k, dataset: d, filter: "a = ${SECRET} +"}]`).Keys[0].Filter
	for offset, column := range map[int]int{-1: 43, 0: 44, 7: 48, len(filter.Text): 59, 1000: 59} {
		expect(t, fmt.Sprint("column of offset ", offset), filter.Mistake(offset, "").At.Column, column)
	}
	secret := environment["SECRET"]
	expect(t, "message", filter.Mistake(0, fmt.Sprintf("%s or %[1]q", secret)).Message, `${SECRET} or "${SECRET}"`)
	expect(t, "SQL from no file", SQL{Text: "a"}.Mistake(0, "m"), Mistake{Message: "m"})
}
