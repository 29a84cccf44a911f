package onboard

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/joho/godotenv"

	"portico/catalog"
	"portico/config"
	"portico/internal/types"
)

const (
	accessFile     = "access.portico.yaml"
	datasetsFolder = "datasets"
	modelFolder    = "model"
)

const mainText = `workspace: %s

connections:
  - name: warehouse
    type: %s
    %s

deployments:
  - name: production
    default: true
`

const accessText = `roles:
  - name: analyst
    description: Reads everything in production.
    deployments: [production]
    read: ["*"]

users:
  - name: %s
    password: ${%s}
    roles: [analyst, luminary, weaver]

# A key filters a dataset's rows, and a gate masks or hides its columns. For example:
#
# data_keys:
#   - {name: own_region, dataset: orders, filter: "region = user_attribute('region')", except: [analyst]}
# data_gates:
#   - {name: no_emails, dataset: customers, columns: [email], except: [analyst]}
`

// files has the text of each of the project's files, by its path.
func (p *Project) files(connection config.Connection, m *model) (map[string]string, error) {
	passwordVariable := p.variable(p.User + "_password")
	secrets, address := map[string]string{passwordVariable: p.Password}, "path: "+scalar(pathFrom(p.Dir, connection.Path))
	if connection.Type == config.Postgres {
		urlVariable := p.variable("warehouse_url")
		secrets[urlVariable], address = connection.URL, "url: ${"+urlVariable+"}"
	}
	saved, _ := godotenv.Marshal(secrets)
	if read, _ := godotenv.Unmarshal(saved); !maps.Equal(read, secrets) {
		return nil, errors.New("the connection string cannot be saved as it is; give it as a postgres:// URL, with special characters percent-encoded")
	}
	files := map[string]string{
		config.MainFile: fmt.Sprintf(mainText, scalar(p.Workspace), connection.Type, address),
		accessFile:      fmt.Sprintf(accessText, p.User, passwordVariable),
		config.EnvFile:  "# Secrets: keep this file out of Git. A variable in the real environment takes precedence.\n" + saved + "\n",
	}
	names := newFileNames()
	for _, n := range m.nodes {
		name := names.claim(cmp.Or(plainName(n.name, catalog.MaxNameBytes), "table"))
		files[datasetsFolder+"/"+name+".portico.yaml"], files[modelFolder+"/"+name+".cml"] = n.datasetText(), n.nodeText()
	}
	return files, nil
}

var notInVariable = regexp.MustCompile(`^[^A-Z]+|[^A-Z0-9_]`)

// variable picks a name that the environment does not have, or its value would hide the saved one.
func (p *Project) variable(purpose string) string {
	wanted, tried := notInVariable.ReplaceAllString(strings.ToUpper(p.Workspace+"_"+purpose), ""), namespace{}
	for {
		name := tried.claim(wanted)
		if _, set := os.LookupEnv(name); !set {
			return name
		}
	}
}

func (n *node) datasetText() string {
	var text strings.Builder
	fmt.Fprintf(&text, "datasets:\n  - name: %s\n", scalar(n.name))
	if n.table.Comment != "" {
		fmt.Fprintf(&text, "    description: %s\n", scalar(n.table.Comment))
	}
	text.WriteString("    columns:\n")
	for _, c := range n.columns {
		entry := flow("name", c.Name, "type", c.declared.String(), "nullable", when(c.NotNull, "false"), "description", c.Comment)
		fmt.Fprintf(&text, "      - %s\n", entry)
	}
	fmt.Fprintf(&text, "\nmappings:\n  - %s\n",
		flow("deployment", "production", "dataset", n.name, "connection", "warehouse", "physical_table", qualified(n.table.Table)))
	return text.String()
}

func (n *node) nodeText() string {
	var text strings.Builder
	fmt.Fprintf(&text, "node: %s\ndataset: %[1]s\n", scalar(n.name))
	if n.table.Comment != "" {
		fmt.Fprintf(&text, "description: %s\n", scalar(n.table.Comment))
	}
	if len(n.key) > 0 {
		var names []string
		for _, name := range n.key {
			names = append(names, scalar(name))
		}
		fmt.Fprintf(&text, "primary_key: [%s]\n", strings.Join(names, ", "))
	}
	text.WriteString("dimensions:\n")
	for _, c := range n.columns {
		isDate := slices.Contains([]*types.Type{types.Date, types.Timestamp, types.TimestampTZ}, c.declared.Type)
		fmt.Fprintf(&text, "  - %s\n", flow("name", c.Name, "role", when(c.refers, "foreign_key"), "is_date", when(isDate, "true"), "description", c.Comment))
	}
	text.WriteString(when(len(n.measures) > 0, "measures:\n"))
	for _, m := range n.measures {
		fmt.Fprintf(&text, "  - %s\n", flow("name", m.name, "type", string(m.kind), "sql", m.sql))
	}
	text.WriteString(when(len(n.joins) > 0, "joins:\n"))
	for _, j := range n.joins {
		fmt.Fprintf(&text, "  - %s\n", j.entry())
	}
	text.WriteString(when(len(n.cycles) > 0, "# These would close a cycle. To use one, give its far end a node of its own on the same dataset.\n"))
	for _, j := range n.cycles {
		fmt.Fprintf(&text, "#  - %s\n", j.entry())
	}
	return text.String()
}

func (j *join) entry() string { return flow("name", j.name, "node", j.to.name, "on", j.on) }

func when(condition bool, text string) string {
	if condition {
		return text
	}
	return ""
}

// flow is a mapping on one line, of those of the keys whose values are not empty.
func flow(keysAndValues ...string) string {
	var entries []string
	for pair := range slices.Chunk(keysAndValues, 2) {
		if pair[1] != "" {
			entries = append(entries, pair[0]+": "+scalar(pair[1]))
		}
	}
	return "{" + strings.Join(entries, ", ") + "}"
}

var needsNoQuotes = regexp.MustCompile(`^[\pL_/][\pL\pN_./=-]*( [\pL\pN_./=]+)*$`)

// scalar is YAML that package config reads back as the same text, in a block or between brackets.
func scalar(text string) string {
	text = strings.ReplaceAll(text, "${", "$${")
	switch {
	case needsNoQuotes.MatchString(text) && !strings.EqualFold(text, "null"):
		return text
	case strings.ContainsAny(text, `"\`) && !strings.ContainsFunc(text, func(r rune) bool { return !strconv.IsPrint(r) }):
		return "'" + strings.ReplaceAll(text, "'", "''") + "'"
	}
	return strconv.Quote(text) // each of Go's escapes is also YAML's
}
