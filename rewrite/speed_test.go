package rewrite_test

import (
	"os"
	"testing"

	"portico/catalog"
	"portico/config"
	"portico/internal/physical"
	"portico/internal/value"
	"portico/rewrite"
	"portico/rewrite/bind"
	"portico/rewrite/dialect"
	"portico/rewrite/model"
	"portico/rewrite/parse"
	"portico/rewrite/secure"
)

var statements = map[string]string{
	"joins": `SELECT c.country, p.category, date_trunc('month', o.ordered_at) AS month, count(DISTINCT o.id) AS orders, sum(i.quantity * i.unit_price) AS revenue,
		avg(s.cost) AS shipping, sum(CASE WHEN o.status = 'returned' THEN i.quantity ELSE 0 END) AS returned, max(s.delivered_at - s.shipped_at) AS slowest
		FROM datasets.orders o JOIN datasets.customers c ON c.id = o.customer_id JOIN datasets.order_items i ON i.order_id = o.id
		JOIN datasets.products p ON p.id = i.product_id LEFT JOIN datasets.shipments s ON s.order_id = o.id
		LEFT JOIN datasets.orders earlier ON earlier.customer_id = c.id AND earlier.id < o.id
		WHERE o.ordered_at >= '2024-01-01' AND o.channel IN ('web', 'app') AND c.name LIKE 'A%' AND p.price BETWEEN 10 AND 500 AND earlier.id IS NULL
		GROUP BY c.country, p.category, date_trunc('month', o.ordered_at) HAVING sum(i.quantity) > 10 ORDER BY revenue DESC, month LIMIT 100`,
	"measures": "SELECT category, MEASURE(net_revenue), MEASURE(units_sold), MEASURE(shipping_cost) FROM sales WHERE channel = 'web' GROUP BY 1",
}

// BenchmarkCompile is for profiling the passes. make bench compares them with other compilers.
func BenchmarkCompile(b *testing.B) {
	must := func(err error) {
		if err != nil {
			b.Fatal(err)
		}
	}
	project, err := config.LoadFS(os.DirFS("../examples/shop"), func(string) (string, bool) { return "unused", true })
	must(err)
	workspace, err := catalog.Build(project)
	must(err)
	compiled, _ := model.Compile(workspace)
	env := bind.Env{View: workspace.View("europe"), SearchPath: []string{"public"}, Values: value.Standard, Model: compiled}
	context := secure.Context{Deployment: workspace.Default, Shape: func(*catalog.Mapping) *physical.Shape { return nil }}
	for name, sql := range statements {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				parsed, err := parse.Statements(sql)
				must(err)
				query, err := rewrite.Compile(rewrite.Statement(parsed[0].Node, bind.Options{}), env, context)
				must(err)
				_, err = dialect.Postgres(query.Plan)
				must(err)
			}
		})
	}
}
