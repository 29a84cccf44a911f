package drivers

import "regexp"

var reasons = []struct {
	pattern *regexp.Regexp
	reason  string
}{
	{regexp.MustCompile(`URL is malformed`), "its URL is malformed, or names a certificate that cannot be read"},
	{regexp.MustCompile(`SQLSTATE 28P01`), "it refused the user's name or password"},
	{regexp.MustCompile(`SQLSTATE 3D000`), "it has no database of that name"},
	{regexp.MustCompile(`SQLSTATE (28000|42501)`), "it does not let this user in"},
	{regexp.MustCompile(`SQLSTATE 53300`), "it has no connection free"},
	{regexp.MustCompile(`SQLSTATE 57P0`), "it is starting or stopping"},
	{regexp.MustCompile(`connection refused`), "nothing listens at its address"},
	{regexp.MustCompile(`hostname resolving error`), "its host name is unknown"},
	{regexp.MustCompile(`timeout|deadline exceeded`), "it did not answer in time"},
	{regexp.MustCompile(`tls error|x509:`), "TLS could not be set up"},
	{regexp.MustCompile(`^open DuckDB: stat `), "its file cannot be found"},
	{regexp.MustCompile(`Could not set lock on file`), "another process has its file open for writing"},
	{regexp.MustCompile(`not a valid DuckDB database file`), "its file is not a DuckDB database"},
}

// Reason says why a warehouse could not be reached, in words that hold nothing of its settings.
// It is empty if the cause is not a common one.
func Reason(err error) string {
	for _, r := range reasons {
		if r.pattern.MatchString(err.Error()) {
			return r.reason
		}
	}
	return ""
}
