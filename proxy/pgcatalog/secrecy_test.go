package pgcatalog_test

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"

	"portico/internal/porticotest"
)

// sweep reads every system relation whole.
func sweep(t *testing.T, portico *porticotest.Portico, user string) map[string]string {
	t.Helper()
	conn, answers := portico.Connect(t, user, "shop"), map[string]string{}
	for _, name := range ask(t, conn, systemRelations).rows() {
		got := ask(t, conn, "TABLE "+name)
		if answers[name] = got.String(); got.err != nil {
			t.Errorf("%s: %v", name, got.err)
		}
	}
	return answers
}

func TestNoRelationHoldsAHiddenName(t *testing.T) {
	portico := porticotest.Start(t, project(t))
	everything := strings.Join(slices.Collect(maps.Values(sweep(t, portico, "canary_user"))), "\n")
	for _, name := range strings.Fields("dataset column node field from to by role user deployment") {
		if !strings.Contains(everything, "canary_"+name) {
			t.Errorf("canary_%s is not shown to a user who may see it", name)
		}
	}
	for _, name := range strings.Fields("connection missing schema orders key gate") {
		if strings.Contains(everything, "canary_"+name) {
			t.Errorf("canary_%s is shown, though it is physical or a policy", name)
		}
	}
	for name, text := range sweep(t, portico, "ann") {
		if strings.Contains(text, "canary") {
			t.Errorf("%s holds a hidden name", name)
		}
	}
}

// probes are expressions on the OID or the name of a hidden object.
var (
	oidProbes = strings.Split(`%s::regclass; %s::regtype; %s::regrole; format_type(%s, -1); obj_description(%s); col_description(%s, 1);
		pg_get_userbyid(%s); pg_get_constraintdef(%s); pg_get_indexdef(%s); pg_table_is_visible(%s); pg_type_is_visible(%s);
		has_table_privilege(%s, 'select'); has_column_privilege(%s, 1::int2, 'select'); has_database_privilege(%s, 'connect');
		has_type_privilege(%s, 'usage'); pg_has_role(%s, 'member'); pg_relation_size(%s); pg_database_size(%s); acldefault('r', %s);
		pg_relation_is_publishable(%s); information_schema._pg_index_position(%s, 1::int2)`, ";")
	nameProbes = strings.Split(`%s::regclass; %s::regtype; %s::regrole; to_regclass(%s); to_regtype(%s); has_table_privilege(%s, 'select');
		has_column_privilege('datasets.customers', %s, 'select'); has_database_privilege(%s, 'connect'); pg_has_role(%s, 'member');
		has_table_privilege(%s, 'orders', 'select'); pg_get_serial_sequence('notes', %s); pg_get_viewdef(%s); pg_database_size(%s)`, ";")
)

func TestTwinsThatDifferInHiddenThingsAnswerAlike(t *testing.T) {
	files := project(t)
	full := porticotest.Start(t, files)
	files["hidden.portico.yaml"] = read(t, "twin.portico.yaml")
	bare := porticotest.Start(t, files)

	want := sweep(t, bare, "ann")
	for name, got := range sweep(t, full, "ann") {
		if got != want[name] && name != "pg_catalog.pg_stat_activity" { // it has times and ports
			t.Errorf("%s differs", name)
		}
	}

	statements := slices.Collect(maps.Values(cases(t)))
	const objects = `SELECT oid FROM pg_class UNION SELECT oid FROM pg_type UNION SELECT oid FROM pg_constraint
		UNION SELECT oid FROM pg_roles UNION SELECT oid FROM pg_database`
	conn, twin := full.Connect(t, "ann", "shop"), bare.Connect(t, "ann", "shop")
	seen := ask(t, conn, objects).rows()
	hidden := slices.DeleteFunc(ask(t, full.Connect(t, "canary_user", "shop"), objects).rows(), func(oid string) bool { return slices.Contains(seen, oid) })
	if len(hidden) < 15 {
		t.Fatalf("only %d objects are hidden", len(hidden))
	}
	for _, probe := range oidProbes {
		for _, oid := range hidden {
			statements = append(statements, "SELECT "+fmt.Sprintf(probe, oid+"::oid"))
		}
	}
	for _, probe := range nameProbes {
		for _, name := range strings.Fields("canary_dataset _canary_dataset canary_node canary_node_pkey notes_pkey canary_column canary_field " +
			"canary_user canary_role shop__canary_deployment") {
			statements = append(statements, "SELECT "+fmt.Sprintf(probe, "'"+name+"'"))
		}
	}
	statements = append(statements, // these would fail on a hidden row
		"SELECT count(*) FROM pg_class WHERE 1 / (strpos(relname, 'canary') - 1) = 0",
		"SELECT count(*) FROM pg_attribute WHERE (CASE WHEN attname LIKE 'canary%' THEN attname ELSE '0' END)::int = 0",
		"SELECT count(*) FROM information_schema.tables WHERE format('%I.%I', table_schema, table_name)::regclass <> 0",
	)
	for _, sql := range statements {
		if got, want := ask(t, conn, sql), ask(t, twin, sql); got.String() != want.String() || fmt.Sprint(got.err) != fmt.Sprint(want.err) {
			t.Errorf("%s\n got %.300s (%v)\nwant %.300s (%v)", sql, got, got.err, want, want.err)
		}
	}
}
