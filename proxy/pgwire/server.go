// Package pgwire is the front door that speaks PostgreSQL's wire protocol, version 3.0.
//
// Each connection has one goroutine, which reads, runs and writes in turn. One more, the server's
// patrol, looks after those that are stuck in a long query or a stalled write.
package pgwire

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"maps"
	"net"
	"slices"
	"sync"
	"time"

	"portico/proxy/engine"
	"portico/proxy/session"
)

// Options configure a Server. Only Address is needed.
type Options struct {
	Address string
	// CertFile and KeyFile are in PEM. Without them a certificate is generated.
	CertFile, KeyFile string
	Log               *slog.Logger

	Peers  Peers
	Limits session.Limits
	// LoginTimeout bounds a connection's start-up, WriteTimeout a client's failure to read,
	// and DrainTimeout the wait for running statements at shutdown.
	LoginTimeout, WriteTimeout, DrainTimeout time.Duration
}

// Server accepts clients for one engine, or for several.
type Server struct {
	options Options
	// only answers for every database name. If it is nil, tenants has a *tenant for each workspace's name.
	only     *tenant
	tenants  sync.Map
	pids     *session.ProcessIDs
	listener net.Listener
	tls      *tlsSetup
	// needsTLS is set unless the listener is on loopback.
	needsTLS bool
	keys     *keyring

	mu      sync.Mutex
	conns   map[*conn]struct{}
	serving sync.WaitGroup
}

// Listen binds the address. Clients wait until Serve is called. If e is nil, the server has the engines that Add gives it.
func Listen(e *engine.Engine, options Options) (*Server, error) {
	options.Log = cmp.Or(options.Log, slog.Default())
	options.Limits = options.Limits.OrDefaults()
	options.LoginTimeout = cmp.Or(options.LoginTimeout, 30*time.Second)
	options.WriteTimeout = cmp.Or(options.WriteTimeout, 2*time.Minute)
	options.DrainTimeout = cmp.Or(options.DrainTimeout, 2*time.Second)
	setup, err := newTLSSetup(options.CertFile, options.KeyFile)
	if err != nil {
		return nil, err
	}
	listener, err := net.Listen("tcp", options.Address)
	if err != nil {
		return nil, err
	}
	s := &Server{
		options: options, pids: session.NewProcessIDs(options.Peers.Instance), listener: listener,
		tls: setup, needsTLS: needsTLS(listener.Addr()), keys: newKeyring(options.Peers.LoginSecret), conns: map[*conn]struct{}{},
	}
	if e != nil {
		s.only = s.newTenant(e)
	}
	return s, nil
}

func needsTLS(address net.Addr) bool {
	tcp, ok := address.(*net.TCPAddr)
	return !ok || !tcp.IP.IsLoopback()
}

// Addr is the address that was bound.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// Sessions are the live sessions of the engine that Listen was given.
func (s *Server) Sessions() *session.Registry { return s.only.sessions }

// Serve accepts clients until ctx ends, and returns once every connection has been closed.
func (s *Server) Serve(ctx context.Context) error {
	var background sync.WaitGroup
	defer background.Wait()
	drained := make(chan struct{})
	defer close(drained)
	background.Go(func() { s.patrol(drained) })

	defer context.AfterFunc(ctx, func() { _ = s.listener.Close() })()
	s.accept()
	s.drain()
	return nil
}

func (s *Server) accept() {
	for {
		socket, err := s.listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return
		}
		if err != nil { // such as running out of descriptors, which passes
			s.options.Log.Warn("cannot accept a connection", "error", err)
			time.Sleep(100 * time.Millisecond)
			continue
		}
		c := newConn(s, socket)
		if !s.add(c) {
			c.fatal(session.ErrTooManySessions)
			c.close()
			continue
		}
		s.serving.Go(func() {
			defer s.remove(c)
			c.serve()
		})
	}
}

// spareSockets are for logins and requests to cancel, which a full server must still hear.
const spareSockets = 1000

func (s *Server) add(c *conn) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.conns) >= s.options.Limits.Sessions+spareSockets {
		return false
	}
	s.conns[c] = struct{}{}
	return true
}

func (s *Server) remove(c *conn) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.conns, c)
}

// connections reuses the storage of into.
func (s *Server) connections(into []*conn) []*conn {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.AppendSeq(into[:0], maps.Keys(s.conns))
}

// drain ends each connection when it next waits for its client, and after a while the rest.
func (s *Server) drain() {
	for _, c := range s.connections(nil) {
		c.stopReading(session.ErrTerminated)
	}
	impatience := time.AfterFunc(s.options.DrainTimeout, func() {
		for _, c := range s.connections(nil) {
			c.terminate(session.ErrTerminated)
		}
	})
	defer impatience.Stop()
	s.serving.Wait()
}
