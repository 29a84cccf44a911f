package config

import (
	"fmt"
	"testing"
)

func TestNodeSpellings(t *testing.T) {
	nodes := mustLoad(t, "a.cml", `node: trips
dataset: trips
label: Trips
primary_key: [day, number]
dimensions:
  - {name: day, type: date, is_date: true}
  - {name: city, sql: lower(city), geo_type: city, is_hidden: yes}
measures:
  - {name: trips, type: count}
  - {name: fare, type: Average, sql: fare, filter: paid, owner: finance, format: "0.00"}
joins:
  - {node: cars, on: trips.car = cars.id}
`, "b.celiq", `# Two nodes in the indented form.
node: cars  # the fleet

  table: fleet.cars
  connection: c
  attributes:
    - {name: id, role: primary_key}
    - {name: plate, primary_key: true}
  metrics:
    - {name: seats, type: integer, sql: SUM(seats)}
    - name: oldest
      sql: MIN(built)
node: drivers
    dataset: drivers
`).Nodes
	trips, cars, drivers := nodes[0], nodes[1], nodes[2]
	expect(t, "keys", [][]string{Texts(trips.PrimaryKey), Texts(cars.PrimaryKey)}, [][]string{{"day", "number"}, {"id", "plate"}})
	var measures []string
	for _, m := range append(trips.Measures, cars.Measures...) {
		measures = append(measures, fmt.Sprintf("%s/%s/%s/%s/%s", m.Kind, m.Type, m.SQL.Text, m.Filter.Text, m.Owner))
	}
	expect(t, "measures", measures, []string{"count////", "avg//fare/paid/finance", "raw/integer/SUM(seats)//", "raw//MIN(built)//"})
	city, join := trips.Dimensions[1], trips.Joins[0]
	expect(t, "dimension", []any{trips.Label, city.SQL.Text, city.GeoType, city.IsHidden}, []any{"Trips", "lower(city)", "city", true})
	expect(t, "join", []string{join.From.Text, join.Node.Text, join.Type}, []string{"trips", "cars", "left"})
	expect(t, "positions",
		fmt.Sprint(cars.Name.At, cars.Table.At, cars.Measures[1].SQL.Mistake(4, "").At, drivers.Name.At, drivers.Dataset.At),
		"b.celiq:2:7 b.celiq:4:10 b.celiq:12:16 b.celiq:13:7 b.celiq:14:14")
}

func TestDomain(t *testing.T) {
	domain := mustLoad(t, "a.cml", `nodes: [trips, places]
domain: travel
joins:
  - {name: origin, from: trips, node: places, type: INNER, on: trips.origin = places.id}
reveals:
  - name: departures
    node: trips
    via: origin
    filter: trips.paid
    filters: [a, b]
    fields:
      - trips.day
      - places.name AS origin
      - places.size as "Town size"
`).Domains[0]
	reveal := domain.Reveals[0]
	var fields []string
	for _, f := range reveal.Fields {
		fields = append(fields, fmt.Sprintf("%s@%d %s@%d %s@%d", f.Node.Text, f.Node.At.Column, f.Field.Text, f.Field.At.Column, f.Alias.Text, f.Alias.At.Column))
	}
	expect(t, "fields", fields, []string{"trips@9 day@15 day@15", "places@9 name@16 origin@24", "places@9 size@16 Town size@25"})
	expect(t, "the rest", []any{domain.Joins[0].Type, Texts(reveal.Via), len(reveal.Filters)}, []any{"inner", []string{"origin"}, 3})
}
