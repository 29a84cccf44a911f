package builtin

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/pgtest"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

var samples = flag.Int("samples", 300, "how many combinations of arguments to try in each case")

func TestMain(m *testing.M) { pgtest.Main(m) }

// pool is a named list of sample values of one type.
type pool struct {
	name   string
	t      *types.Type
	values []any
}

func specsOf(pools []*pool) (specs []types.Spec) {
	for _, p := range pools {
		specs = append(specs, p.t.Plain())
	}
	return specs
}

func lines(t *testing.T, file string) (kept []string) {
	t.Helper()
	data, err := os.ReadFile("testdata/" + file)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(data)) {
		if line = strings.TrimSuffix(line, "\n"); line != "" && !strings.HasPrefix(line, "# ") {
			kept = append(kept, line)
		}
	}
	return kept
}

func readPools(t *testing.T) map[string]*pool {
	t.Helper()
	pools := map[string]*pool{}
	var current *pool
	for _, line := range lines(t, "samples.txt") {
		if !strings.HasPrefix(line, "\t") {
			words := strings.Fields(line)
			current = &pool{name: words[0], t: types.Named(words[len(words)-1])}
			pools[current.name] = current
			continue
		}
		for text := range strings.SplitSeq(line[1:], " ¦ ") {
			v, err := value.Parse(current.t, strings.NewReplacer("∅", "", "¶", "\n").Replace(text), value.Standard)
			if err != nil {
				t.Fatal(err)
			}
			current.values = append(current.values, v)
		}
	}
	return pools
}

// oracle is a session of a real server, and the Env that matches it.
type oracle struct {
	conn *pgconn.PgConn
	env  *value.Env
}

func newOracle(t *testing.T, zone string) oracle {
	t.Helper()
	env := *value.Standard
	var err error
	if env.Zone, err = value.LoadZone(zone); err != nil {
		t.Fatal(err)
	}
	return oracle{pgtest.Connect(t, pgtest.Shared(t).URL("postgres")+"&timezone="+zone), &env}
}

// ask runs the statement that was prepared last. An outcome is rows, or a SQLSTATE.
func (o oracle) ask(t *testing.T, specs []types.Spec, a []any) (outcome string) {
	params := make([][]byte, len(a))
	for i, v := range a {
		if v != nil {
			params[i] = value.AppendText([]byte{}, specs[i].Type, v, value.Standard)
		}
	}
	result := o.conn.ExecPrepared(t.Context(), "", params, nil, nil).Read()
	if e, ok := errors.AsType[*pgconn.PgError](result.Err); ok {
		return e.Code
	} else if result.Err != nil {
		t.Fatal(result.Err)
	}
	for _, row := range result.Rows {
		outcome += choose(row[0] == nil, "NULL", strconv.Quote(string(row[0]))) + ";"
	}
	return outcome
}

func (o oracle) run(call *Call, a []any) (outcome string) {
	var v any
	if !call.Strict || countNulls(a) == 0 {
		var err error
		if v, err = call.Run(a); err != nil {
			return sqlerr.Code(err)
		}
	}
	rows := value.Array{v}
	if call.ReturnsSet {
		rows, _ = v.(value.Array)
	}
	for _, row := range rows {
		outcome += choose(row == nil, "NULL", strconv.Quote(value.Text(call.Result.Type, row, o.env))) + ";"
	}
	return outcome
}

// combinations picks arguments: every combination if there are few, else a seeded choice in which each sample appears.
// Some with a NULL follow.
func combinations(pools []*pool, random *rand.Rand) (picked [][]any) {
	budget, total := *samples, 1
	for _, p := range pools {
		budget, total = max(budget, 4*len(p.values)), total*len(p.values)
	}
	for n := range min(budget, total) {
		a, rest := make([]any, len(pools)), n
		for i, p := range pools {
			size := len(p.values)
			index := choose(total <= budget, rest%size, choose(n < size, n, random.IntN(size)))
			a[i], rest = p.values[index], rest/size
		}
		picked = append(picked, a)
	}
	for n := range 4 * len(pools) {
		a := append([]any{}, picked[random.IntN(len(picked))]...)
		a[n%len(pools)] = nil
		picked = append(picked, a)
	}
	return picked
}

// compare runs an expression of $1, $2 and so on both ways, and counts the values that both gave.
func (o oracle) compare(t *testing.T, expression string, pools []*pool, bind func(args []types.Spec, result *types.Type) *Call) (agreed int) {
	t.Helper()
	specs, oids := specsOf(pools), make([]uint32, len(pools))
	for i, p := range pools {
		oids[i] = p.t.OID
	}
	description, err := o.conn.Prepare(t.Context(), "", "SELECT "+expression, oids)
	if err != nil {
		t.Fatalf("%s %v: %v", expression, specs, err)
	}
	call, failures := bind(specs, types.ByOID(description.Fields[0].DataTypeOID)), 0
	for _, a := range combinations(pools, rand.New(rand.NewPCG(1, uint64(len(expression))))) {
		got := o.run(call, a)
		if got == tooLargeCode && call.ReturnsSet {
			continue // the server would go on for a long time
		}
		switch want := o.ask(t, specs, a); {
		case got == want:
			agreed += choose(strings.HasPrefix(got, `"`), 1, 0)
		case failures < 6:
			failures++
			t.Errorf("%s in %s of %s\n got %.200s\nwant %.200s", expression, o.env.Zone, describe(specs, a), got, want)
		}
	}
	return agreed
}

const tooLargeCode = "54000"

func describe(specs []types.Spec, a []any) string {
	texts := make([]string, len(a))
	for i, v := range a {
		texts[i] = fmt.Sprintf("%s::%s", choose(v == nil, "NULL", "'"+value.Text(specs[i].Type, v, value.Standard)+"'"), specs[i].Name)
	}
	return strings.Join(texts, ", ")
}
