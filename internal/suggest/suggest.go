// Package suggest finds the name that a misspelt one was probably meant to be.
package suggest

import "strings"

// maxBytes keeps a comparison cheap. No name that a person mistypes is longer.
const maxBytes = 128

// Nearest is the known name closest to name, the first of several as close, or empty if none is near.
// Letter case is ignored, and a third of the letters may be wrong.
func Nearest(name string, known []string) string {
	if len(name) > maxBytes {
		return ""
	}
	typed := []rune(strings.ToLower(name))
	nearest, limit := "", (len(typed)+1)/3
	for _, candidate := range known {
		if d := distance(typed, []rune(strings.ToLower(candidate)), limit); d <= limit {
			nearest, limit = candidate, d-1
		}
	}
	return nearest
}

// distance counts the insertions, deletions, replacements and swaps of neighbours that turn a into b.
// It is exact only up to limit.
func distance(a, b []rune, limit int) int {
	if len(a)-len(b) > limit || len(b)-len(a) > limit {
		return limit + 1
	}
	width := len(b) + 1
	cells := make([]int, 3*width)
	older, above, row := cells[:width], cells[width:2*width], cells[2*width:]
	for j := range above {
		above[j] = j
	}
	for i := range a {
		row[0] = i + 1
		for j := range b {
			replace := above[j]
			if a[i] != b[j] {
				replace++
			}
			row[j+1] = min(replace, above[j+1]+1, row[j]+1)
			if i > 0 && j > 0 && a[i] == b[j-1] && a[i-1] == b[j] {
				row[j+1] = min(row[j+1], older[j-1]+1)
			}
		}
		older, above, row = above, row, older
	}
	return above[len(b)]
}
