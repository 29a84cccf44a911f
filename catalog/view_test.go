package catalog

import (
	"fmt"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const clinic = `
workspace: clinic
connections: [{name: c, type: duckdb}]
deployments: [{name: test}, {name: live, default: true}]
datasets:
  - name: patients
    primary_connection: c
    table: fallback
    columns: [{name: id, type: int, nullable: false}, {name: phone, type: text}, {name: notes, type: text}]
  - name: wards
    columns: [{name: id, type: int}]
mappings: [{deployment: test, dataset: wards, connection: c, physical_table: mapped}]
roles:
  - {name: doctor, deployments: ["*"], read: ["*"]}
  - {name: clerk, deployments: [live], read: [datasets.patients, census]}
  - {name: tester, deployments: [test], read: [datasets.*]}
  - {name: viewer, read: [public.*]}
users:
  - {name: doctor, password: x, roles: [doctor]}
  - {name: clerk, password: x, roles: [clerk]}
  - {name: tester, password: x, roles: [tester]}
  - {name: both, password: x, roles: [clerk, tester]}
  - {name: viewer, password: x, roles: [viewer]}
  - {name: admin, password: x, roles: [luminary, weaver]}
data_keys:
  - {name: everyone, dataset: patients, filter: id > 0}
  - {name: most, dataset: patients, filter: id < 9, except: [doctor, tester]}
data_gates:
  - {name: phone, dataset: patients, columns: [phone], mask: "'x'", except: [doctor]}
  - {name: notes, dataset: patients, columns: [notes], except: [doctor]}
`

var clinicModel = txtar.File{Name: "model.cml", Data: []byte(`
node: wards
dataset: wards
dimensions: [{name: id}]
---
domain: care
nodes: [wards]
reveals: [{name: census, node: wards, fields: [wards.id]}]
`)}

func names[T any](items []T, name func(T) string) (all []string) {
	for _, item := range items {
		all = append(all, name(item))
	}
	return all
}

func TestGrants(t *testing.T) {
	w := mustBuild(t, clinic, clinicModel)
	for user, want := range map[string]string{
		"doctor": "[test live] default:true [patients wards] node:true reveal:true",
		"clerk":  "[live] default:true [patients] node:false reveal:true",
		"tester": "[test] default:false [patients wards] node:false reveal:false",
		"both":   "[test live] default:true [patients wards] node:false reveal:true",
		"viewer": "[] default:false [] node:true reveal:true",
		"admin":  "[] default:false [] node:false reveal:false",
	} {
		v := w.View(user)
		got := fmt.Sprintf("%v default:%v %v node:%v reveal:%v",
			names(v.Deployments(), func(d *Deployment) string { return d.Name }), v.Deployment("") == w.Default,
			names(v.Datasets(), func(d *Dataset) string { return d.Name }), v.CanRead(ModelSchema, "wards"), v.CanRead(ModelSchema, "census"))
		if got != want {
			t.Errorf("%s sees %s, want %s", user, got, want)
		}
	}
	doctor, clerk := w.View("doctor"), w.View("clerk")
	if w.View("nobody") != nil || doctor != w.View("doctor") || !w.View("admin").HasRole(Luminary) || doctor.HasRole(Luminary) {
		t.Error("wrong views or roles")
	}
	if doctor.CanRead(DatasetSchema, "absent") || doctor.CanRead(DatasetSchema, "*") || doctor.CanRead("other", "wards") || doctor.Deployment("*") != nil {
		t.Error("a wildcard grants what does not exist")
	}
	if clerk.Dataset("wards") != nil || clerk.Deployment("test") != nil || clerk.Dataset("patients") != w.Dataset("patients") {
		t.Error("the clerk's lookups disagree with the grants")
	}
}

func TestPoliciesBindAllButTheirExceptions(t *testing.T) {
	w := mustBuild(t, clinic, clinicModel)
	patients := w.Dataset("patients")
	for user, want := range map[string]string{
		"doctor": "[id phone notes] [everyone] 0 0",
		"clerk":  "[id phone] [everyone most] 1 0",
		"both":   "[id phone] [everyone] 1 0",
		"admin":  "[id phone] [everyone most] 1 0",
	} {
		v := w.View(user)
		got := fmt.Sprint(names(v.Columns(patients), func(c *Column) string { return c.Name }), names(v.Keys(patients), func(k *Key) string { return k.Name }),
			len(v.Masks(patients, patients.Columns[1])), len(v.Masks(patients, patients.Columns[2])))
		if got != want {
			t.Errorf("%s gets %s, want %s", user, got, want)
		}
	}
	if !patients.Columns[0].NotNull || patients.Columns[1].NotNull {
		t.Error("nullable is misread")
	}
}

func TestResolve(t *testing.T) {
	w := mustBuild(t, clinic, clinicModel)
	for _, c := range [][4]string{
		{"doctor", "test", "wards", "mapped"}, {"doctor", "live", "wards", ""}, {"doctor", "test", "patients", "fallback"},
		{"clerk", "live", "patients", "fallback"}, {"tester", "test", "patients", ""}, {"tester", "test", "wards", "mapped"},
	} {
		v, got := w.View(c[0]), ""
		if mapping := v.Resolve(v.Deployment(c[1]), w.Dataset(c[2])); mapping != nil {
			got = mapping.Table.Name
		}
		if got != c[3] {
			t.Errorf("%v resolves to %q", c, got)
		}
	}
}

func TestDatabaseNames(t *testing.T) {
	w := mustBuild(t, clinic, clinicModel)
	for database, want := range map[string]string{
		"clinic": " true", "clinic__test": "test true", "clinic__": " false", "clinic_test": " false", "other__test": " false", "": " false",
	} {
		if deployment, ok := w.DeploymentOf(database); fmt.Sprint(deployment, " ", ok) != want {
			t.Errorf("DeploymentOf(%q) = %q, %v", database, deployment, ok)
		}
	}
	if got := fmt.Sprint(names(w.Deployments, w.Database)); got != "[clinic__test clinic]" {
		t.Errorf("databases are %s", got)
	}
	if again := mustBuild(t, clinic, clinicModel); again.Version == w.Version {
		t.Error("two builds share a version")
	}
}
