package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"portico/catalog"
	"portico/config"
	"portico/internal/sqlerr"
	"portico/rewrite/model"
)

// fanOut has a line for each join, and one for each node whose SQL cannot be checked without its table.
func fanOut(w *catalog.Workspace) string {
	var text strings.Builder
	compiled, _ := model.Compile(w)
	for _, risk := range compiled.Risks() {
		fmt.Fprintf(&text, "join %s -> %s is %s: %s\n", risk.Join.From.Name, risk.Join.To.Name, risk.Cardinality, cmp.Or(strings.Join(risk.Notes, "; "), "no fan-out"))
	}
	for _, node := range w.Nodes {
		if node.Dataset.AwaitsColumns() {
			fmt.Fprintf(&text, "node %s is on a table: its columns and their types are checked when it is served\n", node.Name)
		}
	}
	return text.String()
}

func summary(w *catalog.Workspace) string {
	var keys, gates int
	for _, dataset := range w.Datasets {
		keys, gates = keys+len(dataset.Keys), gates+len(dataset.Gates)
	}
	return fmt.Sprintf("workspace %s has no mistakes: %s", w.Name, strings.Join([]string{
		count(len(w.Deployments), "deployment"), count(len(w.Datasets), "dataset"), count(len(w.Nodes), "node"),
		count(len(w.Users), "user"), count(keys, "data key"), count(gates, "data gate"),
	}, ", "))
}

func count(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// describe words an error for a terminal. A command's first argument is its folder, and its second is its SQL.
func describe(err error, args []string) string {
	args = append(args, "", "")
	if mistakes, ok := errors.AsType[config.Mistakes](err); ok {
		var text strings.Builder
		for _, m := range mistakes {
			m.At.File = filepath.Join(args[0], m.At.File)
			fmt.Fprintln(&text, m)
		}
		return text.String() + count(len(mistakes), "mistake")
	}
	failure, ok := errors.AsType[*sqlerr.Error](err)
	if !ok {
		return "portico: " + err.Error()
	}
	text := fmt.Sprintf("ERROR %s: %s%s", failure.Code, failure.Message, caret(args[1], failure.Position))
	if failure.Detail != "" {
		text += "\nDETAIL: " + failure.Detail
	}
	if failure.Hint != "" {
		text += "\nHINT: " + failure.Hint
	}
	return text
}

// caret shows the line of sql that holds a byte, counted from 1, and points at it.
func caret(sql string, position int) string {
	if position < 1 || position > len(sql)+1 {
		return ""
	}
	before := sql[:position-1]
	rest, _, _ := strings.Cut(sql[position-1:], "\n")
	lead := fmt.Sprintf("LINE %d: %s", strings.Count(before, "\n")+1, before[strings.LastIndexByte(before, '\n')+1:])
	padding := strings.Map(func(r rune) rune {
		if r == '\t' {
			return r
		}
		return ' '
	}, lead)
	return "\n" + lead + rest + "\n" + padding + "^"
}
