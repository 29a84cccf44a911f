package drift

import (
	"cmp"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"portico/catalog"
)

// Passed reports whether every table has all of its dataset's columns, and no key is broken.
func Passed(results []*catalog.Validation) bool {
	return !slices.ContainsFunc(results, func(v *catalog.Validation) bool { return v.Status != catalog.Green || v.BrokenKeys() != nil })
}

const (
	barWidth = 10
	// maxListed keeps a row short. JSON has whole lists.
	maxListed = 8
)

// The codes of colours have one length, so that cells which hold them stay aligned.
var colours = map[catalog.Status]string{catalog.Green: "32", catalog.Orange: "33", catalog.Red: "31", "": "39"}

// PrintTable prints a row for each result and a summary. A decorated one has colours and bars.
func PrintTable(out io.Writer, results []*catalog.Validation, decorated bool) error {
	paint := func(status catalog.Status, text string) string {
		if !decorated {
			return text
		}
		return "\x1b[" + colours[status] + "m" + text + "\x1b[0m"
	}
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	fmt.Fprintf(table, "DEPLOYMENT\tDATASET\tTABLE\t%s\tNOTES\n", paint("", "COMPATIBILITY"))
	for _, v := range results {
		grade := fmt.Sprintf("%3d%% %s", v.CompatibilityPct, v.Status)
		if filled := v.CompatibilityPct * barWidth / 100; decorated {
			grade = strings.Repeat("█", filled) + strings.Repeat("░", barWidth-filled) + " " + grade
		}
		fmt.Fprintf(table, "%s\t%s\t%s\t%s\t%s\n", v.Deployment, v.Dataset, printable(v.Connection+":"+v.PhysicalTable),
			paint(v.Status, grade), printable(strings.Join(notes(v), "; ")))
	}
	_ = table.Flush()
	var report strings.Builder
	for line := range strings.Lines(text.String()) {
		fmt.Fprintln(&report, strings.TrimRight(line, " \n"))
	}
	fmt.Fprintf(&report, "\n%s\n", summary(results))
	for _, v := range results {
		for _, key := range v.BrokenKeys() {
			fmt.Fprintln(&report, paint(catalog.Red, fmt.Sprintf("BROKEN KEY: the measures of node %s in %s can be wrong (%s)", key.Node, v.Deployment, keyFault(key))))
		}
	}
	_, err := io.WriteString(out, report.String())
	return err
}

// printable keeps a warehouse's names from breaking the table or steering the terminal.
func printable(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
}

func summary(results []*catalog.Validation) string {
	counts := map[string]int{}
	for _, v := range results {
		if v.Problem == catalog.Unreachable {
			counts[string(v.Problem)]++
		} else {
			counts[string(v.Status)]++
		}
	}
	var parts []string
	for _, kind := range []string{string(catalog.Green), string(catalog.Orange), string(catalog.Red), string(catalog.Unreachable)} {
		if counts[kind] > 0 {
			parts = append(parts, strconv.Itoa(counts[kind])+" "+kind)
		}
	}
	return cmp.Or(strings.Join(parts, ", "), "no dataset is mapped")
}

func notes(v *catalog.Validation) []string {
	all := append(columnFaults(v), labelled("extra", v.ExtraColumns)...)
	for _, key := range v.Keys {
		if key.Status == catalog.KeyBroken {
			all = append(all, "BROKEN KEY of "+key.Node)
		} else if key.Status == catalog.KeyUntested && v.Problem == "" {
			all = append(all, "key of "+key.Node+" untested: "+key.Detail)
		}
	}
	if v.Fallback {
		all = append(all, "fallback")
	}
	return all
}

// columnFaults are the differences that can fail a statement or change its values.
func columnFaults(v *catalog.Validation) []string {
	if v.Problem != "" {
		return []string{v.Detail}
	}
	faults := labelled("missing", v.MissingColumns)
	for _, mismatch := range v.TypeMismatches {
		faults = append(faults, mismatch.String())
	}
	return faults
}

func labelled(label string, names []string) []string {
	switch {
	case len(names) == 0:
		return nil
	case len(names) > maxListed:
		return []string{fmt.Sprintf("%s: %s and %d more", label, strings.Join(names[:maxListed], ", "), len(names)-maxListed)}
	}
	return []string{label + ": " + strings.Join(names, ", ")}
}

func keyFault(key catalog.KeyTest) string {
	if key.Status != catalog.KeyBroken {
		return ""
	}
	return fmt.Sprintf("duplicated key values: %d, rows with NULL in the key: %d", key.Duplicates, key.Nulls)
}
