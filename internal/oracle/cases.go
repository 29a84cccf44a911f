package oracle

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// Case is one statement to judge.
type Case struct {
	Name string
	SQL  string
	// Is is what the judge runs in place of SQL, if it is not empty.
	Is string
	// Setup runs first on both servers. RESET ALL follows the case.
	Setup string
	// Args are the values of $1 and on, in text.
	Args [][]byte
	// Fails says that the statement is meant to fail: with Code if there is one, and otherwise as it does on the judge.
	Fails bool
	Code  string
	// Unordered says that the statement's ORDER BY leaves ties.
	Unordered bool
}

var statementEnd = regexp.MustCompile(`(?m);[ \t]*$`)

// Load reads the case files that match a pattern. These lines have a meaning in them:
//
//	-- case: NAME      starts a case, named FILE/NAME
//	-- is              the SQL below it is for the judge
//	-- fails           must fail as it does on the judge
//	-- fails CODE      must fail with this SQLSTATE, and the judge is not asked
//	-- setup: SQL      such as SET TimeZone = 'Asia/Tokyo'
//	-- args: A | NULL  the values of the parameters
//	-- unordered       ORDER BY leaves ties
//
// Other lines that start with -- are comments. A semicolon at the end of a line ends a statement.
// Several statements under one heading are separate cases, named FILE/NAME/1 and on.
func Load(t testing.TB, pattern string) (cases []Case) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil || len(paths) == 0 {
		t.Fatalf("no case file matches %s: %v", pattern, err)
	}
	for _, path := range paths {
		file := strings.TrimSuffix(filepath.Base(path), filepath.Ext(path))
		for _, section := range strings.Split("\n"+read(t, path), "\n-- case: ")[1:] {
			name, body, _ := strings.Cut(section, "\n")
			cases = append(cases, parseSection(file+"/"+name, body)...)
		}
	}
	return cases
}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parseSection(name, body string) (cases []Case) {
	shared := Case{Name: name}
	sql := &shared.SQL
	for line := range strings.Lines(body) {
		directive, isComment := strings.CutPrefix(strings.TrimSpace(line), "-- ")
		word, rest, _ := strings.Cut(directive, " ")
		switch {
		case !isComment:
			*sql += line
		case directive == "is":
			sql = &shared.Is
		case directive == "unordered":
			shared.Unordered = true
		case word == "fails":
			shared.Fails, shared.Code = true, rest
		case word == "setup:":
			shared.Setup += rest + ";"
		case word == "args:":
			shared.Args = parseArgs(rest)
		}
	}
	statements := statementEnd.Split(strings.TrimSuffix(strings.TrimSpace(shared.SQL), ";"), -1)
	for i, statement := range statements {
		c := shared
		if c.SQL, c.Is = strings.TrimSpace(statement), strings.TrimSpace(c.Is); len(statements) > 1 {
			c.Name = fmt.Sprintf("%s/%d", name, i+1)
		}
		cases = append(cases, c)
	}
	return cases
}

func parseArgs(text string) (args [][]byte) {
	for arg := range strings.SplitSeq(text, " | ") {
		if args = append(args, []byte(arg)); arg == "NULL" {
			args[len(args)-1] = nil
		}
	}
	return args
}

// LoadRefusals reads lines of the form `CASE: WORDS`, for Trial.Refusals. A line that starts with # is a comment.
func LoadRefusals(t testing.TB, path string) map[string]string {
	t.Helper()
	refusals := map[string]string{}
	for line := range strings.Lines(read(t, path)) {
		if name, words, ok := strings.Cut(strings.TrimSpace(line), ": "); ok && !strings.HasPrefix(name, "#") {
			refusals[name] = words
		}
	}
	return refusals
}
