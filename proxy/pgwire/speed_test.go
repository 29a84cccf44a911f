package pgwire_test

import (
	"bytes"
	"testing"

	"portico/proxy/pgwire"
)

// The client allocates nothing in the loop, so the allocations reported are the server's.
func BenchmarkPointQuery(b *testing.B) {
	const lookup = "SELECT title FROM books WHERE id = "
	l := start(b, pgwire.Options{})
	for name, lines := range map[string][]string{
		"simple":   {lookup + "1"},
		"unnamed":  {`\parse - - ` + lookup + "$1", `\bind - - - - 1`, `\describe P -`, `\execute - 0`, `\sync`},
		"prepared": {`\bind - s - - 1`, `\execute - 0`, `\sync`},
		"block":    {"BEGIN; COMMIT"},
	} {
		b.Run(name, func(b *testing.B) {
			p := logIn(b, l.URL("guest", "library"))
			p.play(`\parse s - `+lookup+"$1", `\sync`)
			for _, line := range lines {
				p.queue(line)
			}
			reply, ready := make([]byte, 1<<10), []byte("Z\x00\x00\x00\x05I")
			b.ReportAllocs()
			for b.Loop() {
				must(p.socket.Write(p.pending))
				if n := must(p.socket.Read(reply)); !bytes.HasSuffix(reply[:n], ready) || bytes.Contains(reply[:n], []byte("ERROR")) {
					b.Fatalf("one read gave %q", reply[:n])
				}
			}
		})
	}
}
