package bench

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"testing"
	"text/tabwriter"
	"time"
)

// patience is how long one side may take over all its rounds. Past it, the side sits the rest out.
const patience = 8 * time.Second

// medians takes turns between the sides, so that a change in the machine's load reaches them all.
func medians(rounds int, sides ...func() float64) []float64 {
	samples, spent := make([][]float64, len(sides)), make([]time.Duration, len(sides))
	if *small {
		rounds = 1
	}
	for range rounds {
		for i, side := range sides {
			if start := time.Now(); spent[i] < patience {
				samples[i] = append(samples[i], side())
				spent[i] += time.Since(start)
			}
		}
	}
	result := make([]float64, len(sides))
	for i, sample := range samples {
		slices.Sort(sample)
		result[i] = (sample[len(sample)/2] + sample[(len(sample)-1)/2]) / 2
	}
	return result
}

// timed is a side whose figure is the milliseconds that work takes.
func timed(work func()) func() float64 {
	return func() float64 {
		start := time.Now()
		work()
		return time.Since(start).Seconds() * 1000
	}
}

// target bounds a figure. The zero value bounds nothing.
type target struct{ least, most float64 }

func (t target) judge(figure float64) string {
	verdict := "met"
	if figure < t.least || t.most > 0 && figure > t.most {
		verdict = "MISSED"
	}
	switch {
	case t.least > 0:
		return fmt.Sprintf("at least %g\t%s", t.least, verdict)
	case t.most > 0:
		return fmt.Sprintf("at most %g\t%s", t.most, verdict)
	}
	return "\t"
}

// table has the lines that are printed once every benchmark has run.
var table []string

func report(b *testing.B, work, ours, theirs, rest string) {
	b.ReportMetric(0, "ns/op")
	table = append(table, strings.Join([]string{strings.TrimPrefix(b.Name(), "Benchmark"), work, ours, theirs, rest}, "\t"))
}

// reportRatio gives ours over theirs.
func reportRatio(b *testing.B, work, unit string, ours float64, peer string, theirs float64, t target) {
	report(b, work, amount(ours, unit), peer+" "+amount(theirs, unit), amount(ours/theirs, "x")+"\t"+t.judge(ours/theirs))
}

// reportSpeedup gives their time over ours.
func reportSpeedup(b *testing.B, work string, ours float64, peer string, theirs float64, t target) {
	report(b, work, amount(ours, "ms"), peer+" "+amount(theirs, "ms"), amount(theirs/ours, "x as fast")+"\t"+t.judge(theirs/ours))
}

func reportFigure(b *testing.B, work, unit string, ours float64, t target) {
	report(b, work, amount(ours, unit), "", "\t"+t.judge(ours))
}

// amount keeps three digits.
func amount(figure float64, unit string) string {
	rounded, _ := strconv.ParseFloat(fmt.Sprintf("%.3g", figure), 64)
	return strconv.FormatFloat(rounded, 'f', -1, 64) + " " + unit
}

func printTable(out io.Writer) {
	if len(table) == 0 {
		return
	}
	aligned := tabwriter.NewWriter(out, 0, 0, 2, ' ', 0)
	fmt.Fprintf(aligned, "\nRow\tWork\tPortico\tPeer\tRatio\tTarget\t\n%s\n", strings.Join(table, "\n"))
	_ = aligned.Flush()
}
