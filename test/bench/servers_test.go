package bench

import (
	"bufio"
	"fmt"
	"net"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"portico/internal/pgtest"
	"portico/internal/porticotest"
)

// server is a process on loopback, which ends with the benchmark.
type server struct {
	b            *testing.B
	pid          int
	dir, address string
	// log has the latest lines that nobody has awaited. Further ones are dropped.
	log  chan string
	stop func()
}

func startServer(b *testing.B, dir string, command *exec.Cmd) *server {
	stderr, err := command.StderrPipe()
	check(b, err)
	check(b, command.Start())
	s := &server{b: b, pid: command.Process.Pid, dir: dir, log: make(chan string, 1000)}
	go func() {
		defer close(s.log)
		for lines := bufio.NewScanner(stderr); lines.Scan(); {
			select {
			case s.log <- lines.Text():
			default:
			}
		}
	}()
	s.stop = func() {
		_ = command.Process.Signal(syscall.SIGKILL)
		_ = command.Wait()
	}
	b.Cleanup(s.stop)
	return s
}

// await returns the submatches of the next line of the log that matches.
func (s *server) await(pattern string) []string {
	var passed []string
	for wanted, timeout := regexp.MustCompile(pattern), time.After(2*time.Minute); ; {
		select {
		case line, open := <-s.log:
			if match := wanted.FindStringSubmatch(line); match != nil {
				return match
			} else if passed = append(passed, line); open {
				continue
			}
		case <-timeout:
		}
		s.b.Fatalf("the log never said %q:\n%s", pattern, strings.Join(passed, "\n"))
	}
}

func (s *server) url(user, database string) string {
	return fmt.Sprintf("postgres://%s:%s@%s/%s?sslmode=disable", user, pgtest.Password, s.address, database)
}

func writeFiles(b *testing.B, files porticotest.Files) (dir string) {
	dir = b.TempDir()
	for name, text := range files {
		check(b, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
	}
	return dir
}

func startPortico(b *testing.B, dir string) *server {
	command := exec.Command(*program, "serve", dir, "--listen", "127.0.0.1:0")
	command.Env = append(os.Environ(), "PASSWORD="+pgtest.Password)
	s := startServer(b, dir, command)
	s.address = s.await(`serving .*address=(\S+)`)[1]
	return s
}

// startPgBouncer serves a database under two names. A client of "transaction" borrows a connection for each
// transaction. So does one of "prepared" from version 1.21, and before it keeps one, as its prepared statements need.
func startPgBouncer(b *testing.B, postgres string) (s *server, preparedMode string) {
	pgbouncer := filepath.Join(tools, "peers", "pgbouncer", "pgbouncer")
	version, err := exec.Command(pgbouncer, "--version").Output()
	check(b, err)
	var major, minor int
	_, err = fmt.Sscanf(string(version), "PgBouncer %d.%d", &major, &minor)
	check(b, err)
	preparedMode, tracking := "session", ""
	if major > 1 || minor >= 21 {
		preparedMode, tracking = "transaction", "max_prepared_statements = 200"
	}
	warehouse, err := url.Parse(postgres)
	check(b, err)
	free, err := net.Listen("tcp", "127.0.0.1:0")
	check(b, err)
	check(b, free.Close())
	dir := writeFiles(b, porticotest.Files{"users.txt": fmt.Sprintf("%q %q\n", "postgres", pgtest.Password)})
	settings := fmt.Sprintf(testdata(b, "pgbouncer.ini"), warehouse.Port(), warehouse.Path[1:], preparedMode, free.Addr().(*net.TCPAddr).Port, dir, tracking)
	check(b, os.WriteFile(filepath.Join(dir, "pgbouncer.ini"), []byte(settings), 0o644))
	command := exec.Command(pgbouncer, filepath.Join(dir, "pgbouncer.ini"))
	if os.Geteuid() == 0 { // it refuses to run as root
		check(b, os.Chmod(filepath.Dir(dir), 0o755))
		command.Args = append(command.Args, "--user", "nobody")
	}
	s = startServer(b, dir, command)
	s.await("process up")
	s.address = free.Addr().String()
	return s, preparedMode
}

// cpu is the milliseconds for which the process's threads have run.
func (s *server) cpu() (total float64) {
	threads, err := filepath.Glob(fmt.Sprintf("/proc/%d/task/*/schedstat", s.pid))
	check(s.b, err)
	for _, thread := range threads {
		total += s.number(thread, `^(\d+)`) / 1e6
	}
	return total
}

// megabytes reads VmRSS, which is the resident memory, or VmHWM, which is its peak.
func (s *server) megabytes(field string) float64 {
	return s.number(fmt.Sprintf("/proc/%d/status", s.pid), field+`:\s*(\d+)`) / 1024
}

// growth is how many megabytes the resident memory rises, at its peak, during some work.
func (s *server) growth(work func()) float64 {
	check(s.b, os.WriteFile(fmt.Sprintf("/proc/%d/clear_refs", s.pid), []byte("5"), 0)) // resets the peak
	before := s.megabytes("VmRSS")
	work()
	return s.megabytes("VmHWM") - before
}

func (s *server) number(file, pattern string) float64 {
	text, err := os.ReadFile(file)
	check(s.b, err)
	number, err := strconv.ParseFloat(string(regexp.MustCompile(pattern).FindSubmatch(text)[1]), 64)
	check(s.b, err)
	return number
}
