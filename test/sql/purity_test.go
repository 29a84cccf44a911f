package sql_test

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/jackc/pgerrcode"

	"portico/internal/oracle"
	"portico/internal/pgtest"
	"portico/internal/porticotest"
	"portico/internal/types"
	"portico/rewrite/bind"
	"portico/test/twins"
)

// everyFunction lists the server's functions, and marks those that exist only to serve an aggregate.
const everyFunction = `
SELECT p.oid, quote_ident(nspname) || '.' || quote_ident(proname), provolatile = 'v',
	EXISTS (SELECT FROM pg_aggregate WHERE p.oid IN (aggtransfn, aggfinalfn, aggcombinefn, aggmtransfn, aggminvtransfn, aggmfinalfn))
	AND NOT EXISTS (SELECT FROM pg_operator WHERE oprcode = p.oid)
FROM pg_proc p JOIN pg_namespace n ON n.oid = pronamespace WHERE p.oid < 10000`

// Portico answers these by itself, or takes them for casts.
var (
	sessionFunctions = strings.Fields(`now transaction_timestamp statement_timestamp current_user session_user getpgusername version pg_typeof
		current_database pg_backend_pid current_schema current_schemas`)
	volatileAndHarmless = strings.Fields("random gen_random_uuid clock_timestamp")
)

// The warehouse cannot be reached, so a call that was let through would be 08001.
func TestOnlyPureFunctionsReachAWarehouse(t *testing.T) {
	warehouses := tables(t)
	project := twins.Project(t, warehouses)
	project["portico.yaml"] = strings.Replace(project["portico.yaml"], pgtest.Password, "wrong", 1)
	conn := porticotest.Start(t, project).Connect(t, twins.User, twins.Database("postgres"))
	code := func(call string) string {
		return oracle.MustAsk(t, conn, oracle.Simple, "SELECT "+call+" FROM teams").Code()
	}
	if got := code("lower(name)"); !pgerrcode.IsConnectionException(got) {
		t.Fatalf("a pure call gives %q", got)
	}
	refused := 0
	for _, row := range oracle.MustAsk(t, pgtest.Connect(t, warehouses.Postgres), oracle.Simple, everyFunction).Rows {
		oid, _ := strconv.ParseUint(string(row[0]), 10, 32)
		fn, isVolatile, servesAggregate := types.FunctionByOID(uint32(oid)), row[2][0] == 't', row[3][0] == 't'
		switch {
		case fn == nil:
			t.Errorf("%s is not in the generated tables", row[1])
		case bind.IsPure(fn):
			if servesAggregate || isVolatile && !slices.Contains(volatileAndHarmless, fn.Name) {
				t.Errorf("%s is called pure", fn.Signature)
			}
		case !slices.Contains(sessionFunctions, fn.Name) && types.Named(fn.Name) == nil:
			call := fmt.Sprintf("%s(%s)", row[1], nulls(fn))
			if got := code(call); got == pgerrcode.FeatureNotSupported {
				refused++
			} else if !pgerrcode.IsSyntaxErrororAccessRuleViolation(got) { // such as a call whose arguments no SQL can make
				t.Errorf("%s gives %q", call, got)
			}
		}
	}
	if refused < 1000 {
		t.Errorf("only %d calls were refused", refused)
	}
}

func nulls(fn *types.Function) string {
	args := make([]string, len(fn.Args))
	for i, t := range fn.Args {
		switch {
		case !t.Pseudo:
			args[i] = "NULL::" + t.Plain().String()
		case strings.HasSuffix(t.Name, "array"):
			args[i] = "NULL::text[]"
		case strings.HasPrefix(t.Name, "any"):
			args[i] = "NULL::text"
		default:
			args[i] = "NULL"
		}
		if fn.Variadic != nil && fn.Variadic != types.Any && i == len(args)-1 {
			args[i] = "VARIADIC " + args[i]
		}
	}
	return strings.Join(args, ", ")
}
