package secure

import (
	"fmt"
	"os"
	"strings"
	"testing"
	"testing/fstest"

	"portico/catalog"
	"portico/config"
)

const project = `data_%s: [{name: p, dataset: orders, except: [auditor], %s:
 "%s"}]
workspace: shop
deployments: [{name: live}]
datasets:
  - name: orders
    columns: [{name: id, type: integer}, {name: region, type: text}, {name: placed, type: timestamptz}]
  - {name: grants, columns: [{name: login, type: text}, {name: region, type: text}]}
roles: [{name: auditor}]
users:
  - {name: east, password: x, attributes: {region: east, regions: [east, west], level: 3, secret: s3cret}}
  - {name: audit, password: x, roles: [auditor], attributes: {level: none}}
`

func TestCheck(t *testing.T) {
	text, err := os.ReadFile("testdata/check.txt")
	if err != nil {
		t.Fatal(err)
	}
	for paragraph := range strings.SplitSeq(strings.TrimSpace(string(text)), "\n\n") {
		if strings.HasPrefix(paragraph, "#") {
			continue
		}
		policy, want, _ := strings.Cut(paragraph, "\n")
		kind, sql, _ := strings.Cut(policy, " ")
		yaml := fmt.Sprintf(project, "keys", "filter", sql)
		if kind == "mask" {
			yaml = fmt.Sprintf(project, "gates", "columns: [id], mask", sql)
		}
		if got := mistakes(t, yaml); got != want {
			t.Errorf("%s\n got %s\nwant %s", policy, got, want)
		}
	}
}

// mistakes gives a line for each, with its column counted from the start of the policy's SQL.
func mistakes(t *testing.T, yaml string) string {
	t.Helper()
	loaded, err := config.LoadFS(fstest.MapFS{"portico.yaml": {Data: []byte(yaml)}}, os.LookupEnv)
	if err != nil {
		t.Fatal(err)
	}
	workspace, err := catalog.Build(loaded)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, mistake := range Check(workspace) {
		lines = append(lines, fmt.Sprintf("%d: %s", mistake.At.Column-len(` "`), mistake.Message))
	}
	return strings.Join(lines, "\n")
}
