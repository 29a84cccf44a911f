// Package examples holds sample projects, and serves the shop as the demo.
package examples

import (
	"context"
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"log/slog"
	"net"
	"strings"
	"syscall"

	"portico/catalog"
	"portico/config"
	"portico/proxy/engine"
	"portico/proxy/pgwire"
	"portico/proxy/serve"
)

//go:embed shop
var projects embed.FS

const welcome = `Portico is serving a sample shop, held in memory, on %[1]s.

Connect from another terminal. finance sees everything:

  psql postgres://finance:%[2]s@%[1]s/shop

europe sees one region's rows, masked emails and no credit limits:

  psql postgres://europe:%[2]s@%[1]s/shop

Try these as each of them:

  SELECT region, count(*) AS orders, sum(amount) AS revenue FROM orders GROUP BY 1 ORDER BY 3 DESC;
  SELECT * FROM customers ORDER BY id LIMIT 5;

Measures count each row once, whatever is joined to it. The total is not the sum of the categories:

  SELECT category, MEASURE(order_count) AS orders, MEASURE(units_sold) AS units FROM sales GROUP BY ROLLUP (category) ORDER BY 1;
  SELECT date_trunc('quarter', ordered_at)::date AS quarter, net_revenue, revenue_per_buyer, shipping_cost FROM sales GROUP BY 1 ORDER BY 1;

The same names lead to smaller tables in another deployment:

  SET portico.deployment = 'development'; SELECT count(*) FROM orders;

The project is examples/shop in Portico's source. Press Ctrl-C to stop.
`

// Demo serves the shop under a new password until ctx ends, and tells out how to connect.
// With no address it takes the default one, or else any free port.
func Demo(ctx context.Context, address string, out io.Writer, log *slog.Logger) error {
	password := strings.ToLower(rand.Text())
	workspace, err := shop(password)
	if err != nil {
		return err
	}
	e := engine.New(workspace, log)
	defer e.Close()
	server, err := listen(e, address, log)
	if err != nil {
		return err
	}
	fmt.Fprintf(out, welcome, reachable(server.Addr()), password)
	return server.Serve(ctx)
}

func shop(password string) (*catalog.Workspace, error) {
	files, err := fs.Sub(projects, "shop")
	if err != nil {
		return nil, err
	}
	project, err := config.LoadFS(files, func(name string) (string, bool) { return password, name == "SHOP_PASSWORD" })
	if err != nil {
		return nil, err
	}
	return serve.Build(project)
}

func listen(e *engine.Engine, address string, log *slog.Logger) (*pgwire.Server, error) {
	if address != "" {
		return pgwire.Listen(e, pgwire.Options{Address: address, Log: log})
	}
	server, err := listen(e, serve.DefaultAddress, log)
	if errors.Is(err, syscall.EADDRINUSE) {
		return listen(e, "127.0.0.1:0", log)
	}
	return server, err
}

// reachable is an address to connect to, which "every interface" is not.
func reachable(address net.Addr) string {
	if tcp, ok := address.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprint("127.0.0.1:", tcp.Port)
	}
	return address.String()
}
