package sql_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5/pgconn"

	"portico/internal/oracle"
	"portico/internal/porticotest"
	"portico/test/twins"
)

const twoUsers = `
roles: [{name: clerk, deployments: "*", read: "*"}]
users:
  - {name: two, password: "${PASSWORD}", roles: [clerk], attributes: {teams: [2]}}
  - {name: rest, password: "${PASSWORD}", roles: [clerk], attributes: {teams: [1, 3, 4]}}
data_keys: [{name: own_team, dataset: staff, filter: "team = ANY(user_attribute('teams'))"}]
`

// A simple query's plan is found by its shape, with its literals lifted out. Text that no one has sent before,
// in the extended protocol, is compiled afresh with its literals in place.
func TestCachedPlansAgreeWithColdOnes(t *testing.T) {
	g, project := readGrammar(t, "shapes"), twins.Project(t, tables(t))
	project["access.portico.yaml"] = twoUsers
	portico := porticotest.Start(t, project)
	for _, deployment := range twins.Deployments {
		t.Run(deployment, func(t *testing.T) {
			t.Parallel()
			random, succeeded := rand.New(rand.NewPCG(*seed, 0)), 0
			conns := []*pgconn.PgConn{portico.Connect(t, "two", twins.Database(deployment)), portico.Connect(t, "rest", twins.Database(deployment))}
			for i := range 2 * *statements {
				sql, conn := g.expand(random, "<statement>", 1), conns[random.IntN(len(conns))]
				warm := oracle.MustAsk(t, conn, oracle.Simple, sql)
				cold := oracle.MustAsk(t, conn, oracle.Extended, fmt.Sprintf("%s\n-- %d", sql, i))
				if cold.Params = nil; cold.Err == nil {
					succeeded++
				}
				if diff := (oracle.Comparison{Ordered: strings.Contains(sql, "ORDER BY")}).Diff(warm, cold); diff != "" {
					t.Errorf("%s\n%s", sql, diff)
				}
			}
			if succeeded < *statements {
				t.Errorf("only %d statements succeeded", succeeded)
			}
		})
	}
}
