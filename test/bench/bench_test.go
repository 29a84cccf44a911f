// Package bench times Portico beside its peers, for `make bench`. It has no tests, and a missed target fails nothing.
package bench

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	"portico/internal/pgtest"
)

var (
	tools   = filepath.Join("..", "..", ".tools")
	program = flag.String("portico", filepath.Join(tools, "portico"), "the `path` of the program to time")
	small   = flag.Bool("small", false, "run once at a hundredth of the size, to try out the benchmarks themselves")
)

func TestMain(m *testing.M) {
	defer printTable(os.Stdout)
	pgtest.Main(m)
}

func sized(n int) int {
	if *small {
		return n / 100
	}
	return n
}

func check(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func testdata(b *testing.B, name string) string {
	text, err := os.ReadFile(filepath.Join("testdata", name))
	check(b, err)
	return string(text)
}
