package pgwire

import (
	"log/slog"
	"sync"
	"testing"

	"portico/proxy/engine"
)

var NeedsTLS = needsTLS

// ServeAsIfPublic listens on loopback, under the rules of any other interface.
func ServeAsIfPublic(t *testing.T, e *engine.Engine) *Server {
	server, err := Listen(e, Options{Address: "127.0.0.1:0", Log: slog.New(slog.DiscardHandler)})
	if err != nil {
		t.Fatal(err)
	}
	server.needsTLS = true
	var serving sync.WaitGroup
	serving.Go(func() { _ = server.Serve(t.Context()) })
	t.Cleanup(serving.Wait)
	return server
}

// Guarded runs a step as a connection runs each message.
func Guarded(log *slog.Logger, step func() error) error {
	return (&conn{server: &Server{options: Options{Log: log}}}).guarded(step)
}
