package security

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"

	"portico/internal/oracle"
)

var generated = flag.Int("generated", 80, "how many statements to generate for each store")

// grammar makes statements whose <failing> parts fail on hidden rows only. Each <rows> has the columns id, kind, code
// and qty, and each <side> is the table a or b. The first two kinds of <rows> do not recurse.
var grammar = map[string][]string{
	"query": {
		"SELECT count(*), count(a.id), count(b.id), sum(a.qty), sum(b.id) FROM <join> WHERE <test> AND <test>",
		"SELECT <value>, count(*), sum(<value>) FROM <join> WHERE <test> GROUP BY 1",
		"SELECT DISTINCT <value>, <value> FROM <join> WHERE <safe>",
		"SELECT a.kind, max(<value>) FROM <join> GROUP BY 1 HAVING a.kind <compare>",
		"WITH c AS <rows> SELECT count(*), sum(<value>) FROM c a <kind> JOIN <rows> b ON <on> WHERE <test> AND <safe>",
		"WITH c AS <rows> SELECT count(*), sum(<value>) FROM c a <kind> JOIN c b ON <on> WHERE <test> AND <safe>",
		"SELECT count(*) FROM <rows> a WHERE <not> EXISTS (SELECT FROM <rows> b WHERE b.id = a.id AND <test>) AND <own>",
		"SELECT count(*) FROM <rows> a WHERE a.id <not> IN (SELECT b.id FROM <rows> b WHERE b.code::int > 1) AND <own>",
		"SELECT sum((SELECT count(*) FROM <rows> b WHERE b.id = a.id AND <test>)) FROM <rows> a WHERE a.id < 20 AND <own>",
		"SELECT count(*), sum(n) FROM <rows> a LEFT JOIN LATERAL (SELECT b.qty AS n FROM <rows> b WHERE b.id = a.id AND <test>) s ON true WHERE a.id < 20",
	},
	"join": {
		"<rows> a <kind> JOIN <rows> b ON <on>",
		"<rows> a <kind> JOIN <rows> b ON <on> <kind> JOIN entries x ON x.id = <side>.id AND <safe>",
	},
	"on":   {"a.id = b.id", "a.id = b.id AND <test>", "a.id = b.id AND <side>.id = 8", "a.kind = b.kind AND a.id = b.id AND <safe>", "a.id = b.code::int"},
	"kind": {"INNER", "LEFT", "LEFT", "RIGHT", "FULL"},
	"rows": {
		"(SELECT id, kind, code, qty FROM <table> a)",
		"(SELECT id, kind, code, qty FROM <table> a WHERE <own>)",
		"(SELECT id, kind, code, 12 / qty + 1 AS qty FROM <table> a WHERE qty < 7)",
		"(SELECT * FROM <rows> a WHERE <own>)",
		"(SELECT * FROM <rows> a ORDER BY id, kind, code, qty LIMIT 50)",
		"(SELECT DISTINCT * FROM <rows> a)",
		"(SELECT id, kind, code, max(qty) AS qty FROM <rows> a GROUP BY 1, 2, 3)",
		"(SELECT id, kind, min(code) AS code, max(qty) AS qty FROM <rows> a GROUP BY ROLLUP (2, 1))",
		"(SELECT id, kind, code, (rank() OVER (PARTITION BY kind ORDER BY id))::int % 5 + 1 AS qty FROM <rows> a)",
		"(<rows> <set> <rows>)",
	},
	"table":   {"entries", "entries", "(SELECT * FROM accounts WHERE id < 250)"},
	"set":     {"UNION ALL", "UNION", "EXCEPT", "INTERSECT"},
	"test":    {"<safe>", "<value> <compare>", "<failing> <compare>", "(<safe> OR <failing> <compare>)"},
	"safe":    {"<side>.id <compare>", "<side>.kind <compare>", "<side>.id = 8", "<side>.id IS <not> NULL", "<side>.code <not> LIKE '2%'", "a.qty <= b.qty"},
	"own":     {"a.id > 0", "a.kind <compare>", "a.code::int <compare>", "60 / a.qty > 0"},
	"value":   {"<side>.kind", "<failing>", "coalesce(<failing>, 0)"},
	"failing": {"<side>.code::int", "(60 / <side>.qty)", "CASE WHEN <side>.code LIKE 'C%' THEN 1 / (<side>.id * 0) ELSE 2 END"},
	"compare": {"= 2", "> 1", "< 4", "<> 3", "IN (1, 2, 8)", "IS NOT NULL"},
	"side":    {"a", "b"},
	"not":     {"", "NOT"},
}

var ruleName = regexp.MustCompile(`<[a-z]+>`)

func generate(seed uint64, n int) []oracle.Case {
	random := rand.New(rand.NewPCG(seed, 2))
	var expand func(text string, depth int) string
	expand = func(text string, depth int) string {
		return ruleName.ReplaceAllStringFunc(text, func(name string) string {
			choices := grammar[name[1:len(name)-1]]
			if name == "<rows>" && depth > 3 {
				choices = choices[:2]
			}
			return expand(choices[random.IntN(len(choices))], depth+1)
		})
	}
	cases := make([]oracle.Case, n)
	for i := range cases {
		cases[i] = oracle.Case{Name: fmt.Sprint("generated/", i), SQL: expand("<query>", 0), Unordered: true}
	}
	return cases
}
