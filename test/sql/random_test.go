package sql_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"portico/internal/oracle"
)

var (
	seed       = flag.Uint64("seed", 1, "the seed of the random statements")
	statements = flag.Int("statements", 400, "how many random statements to try")
)

// grammar has the forms of each <kind>. Those before a line of dashes are the only ones used at the greatest depth.
type grammar map[string]*forms

type forms struct {
	all    []string
	leaves int
}

func readGrammar(t *testing.T, name string) grammar {
	g := grammar{}
	var current *forms
	for line := range strings.Lines(script(t, name)) {
		switch text := strings.TrimSpace(line); {
		case text == "" || strings.HasPrefix(text, "-- "):
		case text == "---":
			current.leaves = len(current.all)
		case line[0] == '<':
			current = &forms{}
			g[text] = current
		default:
			current.all = append(current.all, strings.Split(text, " ¦ ")...)
		}
	}
	return g
}

var placeholder = regexp.MustCompile(`<[a-z]+>`)

func (g grammar) expand(random *rand.Rand, kind string, depth int) string {
	choices := g[kind].all
	if leaves := g[kind].leaves; depth <= 0 && leaves > 0 {
		choices = choices[:leaves]
	}
	return placeholder.ReplaceAllStringFunc(choices[random.IntN(len(choices))], func(inner string) string {
		return g.expand(random, inner, depth-1-random.IntN(2))
	})
}

func TestRandomStatements(t *testing.T) {
	g := readGrammar(t, "grammar")
	onEach(t, tables(t), func(t *testing.T, trial oracle.Trial) {
		random, answered := rand.New(rand.NewPCG(*seed, 0)), 0
		trial.Protocols = []oracle.Protocol{oracle.Simple}
		for i := range *statements {
			sql := g.expand(random, "<statement>", 5)
			// Which rows reach a failing expression is up to each planner.
			if pgerrcode.IsDataException(oracle.MustAsk(t, trial.Judge, oracle.Simple, sql).Code()) {
				continue
			}
			answered++
			trial.Run(t, []oracle.Case{{Name: fmt.Sprint(i), SQL: sql}})
		}
		if answered < *statements/2 {
			t.Errorf("only %d statements were judged", answered)
		}
	})
}
