package clients

import "regexp"

// differences are all that a transcript from Portico may not share with one from PostgreSQL.
// The rest of what sets the two apart is made the same in startReference and reference.sql.
var differences = []struct {
	pattern     *regexp.Regexp
	replacement string
}{
	// PostgreSQL numbers its tables as they are created, and Portico by their names.
	{regexp.MustCompile(`(table.oid=)\d+`), "${1}OID"},
	// Portico stores nothing, and the size of a physical table would tell of hidden rows.
	{regexp.MustCompile(`\|\d+ (bytes|kB|MB)\|`), "|SIZE|"},
}

func normalise(transcript string) string {
	for _, difference := range differences {
		transcript = difference.pattern.ReplaceAllString(transcript, difference.replacement)
	}
	return transcript
}
