// Package pgtest starts private PostgreSQL servers on loopback, for tests and generators.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"net"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
)

// Password is the password of the superuser, postgres.
const Password = "loopback-only"

// Server is a running PostgreSQL whose files live in a temporary folder.
type Server struct {
	Port    int
	dir     string
	process *exec.Cmd
}

// Program is the path of one of PostgreSQL's programs: under $PG_BIN, or where pg_config says.
func Program(name string) (string, error) {
	if dir := os.Getenv("PG_BIN"); dir != "" {
		return filepath.Join(dir, name), nil
	}
	dir, err := exec.Command("pg_config", "--bindir").Output()
	if err != nil {
		return "", fmt.Errorf("find PostgreSQL (make test installs it): %w", err)
	}
	return filepath.Join(strings.TrimSpace(string(dir)), name), nil
}

// Start creates a cluster and waits until it answers. The caller must Stop it.
func Start() (*Server, error) {
	dir, err := os.MkdirTemp("", "portico-pg-")
	if err != nil {
		return nil, err
	}
	server := &Server{dir: dir}
	if err := server.start(); err != nil {
		server.Stop()
		return nil, err
	}
	return server, nil
}

func (s *Server) start() error {
	secret, data := filepath.Join(s.dir, "password"), filepath.Join(s.dir, "data")
	if err := errors.Join(os.Chmod(s.dir, 0o777), os.WriteFile(secret, []byte(Password), 0o644)); err != nil {
		return err
	}
	initdb, err := s.command("initdb", "-D", data, "-U", "postgres", "-A", "scram-sha-256",
		"--pwfile", secret, "--locale=C.UTF-8", "--no-sync")
	if err != nil {
		return err
	}
	if output, err := initdb.CombinedOutput(); err != nil {
		return fmt.Errorf("initdb: %w: %s", err, output)
	}
	if s.Port, err = freePort(); err != nil {
		return err
	}
	postgres, err := s.command("postgres", "-D", data, "-p", strconv.Itoa(s.Port), "--listen_addresses=127.0.0.1",
		"--unix_socket_directories=", "--fsync=off", "--timezone=UTC", "--max_connections=200", "--jit=off")
	if err != nil {
		return err
	}
	if err := postgres.Start(); err != nil {
		return err
	}
	s.process = postgres
	return s.await()
}

// command runs as nobody under root, because PostgreSQL refuses to run as root.
func (s *Server) command(name string, args ...string) (*exec.Cmd, error) {
	program, err := Program(name)
	if err != nil {
		return nil, err
	}
	command := exec.Command(program, args...)
	command.Dir = s.dir
	if os.Geteuid() != 0 {
		return command, nil
	}
	nobody, err := user.Lookup("nobody")
	if err != nil {
		return nil, err
	}
	var id syscall.Credential
	if _, err := fmt.Sscan(nobody.Uid+" "+nobody.Gid, &id.Uid, &id.Gid); err != nil {
		return nil, err
	}
	command.SysProcAttr = &syscall.SysProcAttr{Credential: &id}
	return command, nil
}

func freePort() (int, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return 0, err
	}
	return listener.Addr().(*net.TCPAddr).Port, listener.Close()
}

func (s *Server) await() error {
	ctx, cancel := context.WithTimeout(context.Background(), time.Minute)
	defer cancel()
	for {
		conn, err := pgconn.Connect(ctx, s.URL("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		if ctx.Err() != nil {
			return fmt.Errorf("PostgreSQL did not start: %w", err)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// URL logs in to a database as the superuser.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgres://postgres:%s@127.0.0.1:%d/%s?sslmode=disable", Password, s.Port, database)
}

// Stop ends the server at once and deletes its files.
func (s *Server) Stop() {
	if s.process != nil {
		_ = s.process.Process.Signal(syscall.SIGQUIT)
		_ = s.process.Wait()
	}
	_ = os.RemoveAll(s.dir)
}
