package pgwire_test

import (
	"encoding/binary"
	"encoding/hex"
	"errors"
	"fmt"
	"net"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/pgtest"
)

// player sends a script's lines and writes the replies down. A line is a simple query, or one of
//
//	\parse NAME TYPES SQL    \bind PORTAL NAME PARAM-FORMATS RESULT-FORMATS VALUE...    \execute PORTAL ROWS
//	\describe S|P NAME       \close S|P NAME       \flush       \raw TYPE HEX           \query SQL
//	\run SQL (parse, bind, describe and execute)   \sync        \until TYPE
//
// A dash is an empty name or list. Only a simple query, \sync and \until wait for replies.
type player struct {
	t        testing.TB
	socket   net.Conn
	frontend *pgproto3.Frontend
	pending  []byte
}

func logIn(t testing.TB, url string) *player {
	t.Helper()
	taken, err := pgtest.Connect(t, url).Hijack()
	if err != nil {
		t.Fatal(err)
	}
	return newPlayer(t, taken.Conn)
}

func newPlayer(t testing.TB, socket net.Conn) *player {
	t.Cleanup(func() { _ = socket.Close() })
	return &player{t: t, socket: socket, frontend: pgproto3.NewFrontend(socket, socket)}
}

func (p *player) add(messages ...pgproto3.FrontendMessage) {
	for _, message := range messages {
		p.pending = must(message.Encode(p.pending))
	}
}

func must[T any](result T, err error) T {
	if err != nil {
		panic(err)
	}
	return result
}

func (p *player) play(lines ...string) (replies []string) {
	p.t.Helper()
	for _, line := range lines {
		if last := p.queue(line); last != 0 {
			replies = append(replies, p.until(last)...)
		}
	}
	return replies
}

// queue returns the type of the last reply to wait for, or zero.
func (p *player) queue(line string) byte {
	verb, rest, _ := strings.Cut(line, " ")
	words := strings.Fields(rest)
	word := func(i int) string { return strings.TrimPrefix(words[i], "-") }
	switch verb {
	case `\parse`:
		p.add(&pgproto3.Parse{Name: word(0), ParameterOIDs: numbers[uint32](word(1)), Query: strings.Join(words[2:], " ")})
	case `\bind`:
		p.add(&pgproto3.Bind{
			DestinationPortal: word(0), PreparedStatement: word(1),
			ParameterFormatCodes: numbers[int16](word(2)), ResultFormatCodes: numbers[int16](word(3)), Parameters: values(words[4:]),
		})
	case `\describe`:
		p.add(&pgproto3.Describe{ObjectType: rest[0], Name: word(1)})
	case `\close`:
		p.add(&pgproto3.Close{ObjectType: rest[0], Name: word(1)})
	case `\execute`:
		p.add(&pgproto3.Execute{Portal: word(0), MaxRows: numbers[uint32](word(1))[0]})
	case `\run`:
		p.add(&pgproto3.Parse{Query: rest}, &pgproto3.Bind{}, &pgproto3.Describe{ObjectType: 'P'}, &pgproto3.Execute{})
	case `\raw`:
		body := must(hex.DecodeString(strings.Join(words[1:], "")))
		p.pending = append(binary.BigEndian.AppendUint32(append(p.pending, rest[0]), uint32(len(body)+4)), body...)
	case `\flush`:
		p.add(&pgproto3.Flush{})
	case `\query`:
		p.add(&pgproto3.Query{String: rest})
	case `\until`:
		return rest[0]
	case `\sync`:
		p.add(&pgproto3.Sync{})
		return 'Z'
	default:
		p.add(&pgproto3.Query{String: line})
		return 'Z'
	}
	return 0
}

func numbers[N int16 | uint32](list string) (all []N) {
	for text := range strings.FieldsFuncSeq(list, func(r rune) bool { return r == ',' }) {
		all = append(all, N(must(strconv.Atoi(text))))
	}
	return all
}

func values(words []string) [][]byte {
	all := make([][]byte, len(words))
	for i, word := range words {
		if digits, ok := strings.CutPrefix(word, `\x`); ok {
			all[i] = must(hex.DecodeString(digits))
		} else if word != "NULL" {
			all[i] = []byte(word)
		}
	}
	return all
}

func (p *player) write() {
	p.t.Helper()
	_ = p.socket.SetDeadline(time.Now().Add(patience))
	if len(p.pending) > 0 {
		if _, err := p.socket.Write(p.pending); err != nil {
			p.t.Fatal(err)
		}
	}
	p.pending = nil
}

// until reads up to a reply of the given type, or to the connection's end, which it writes down as "closed".
func (p *player) until(last byte) (replies []string) {
	p.t.Helper()
	p.write()
	var statuses []string // servers differ in their order
	for {
		message, err := p.frontend.Receive()
		if timeout, ok := errors.AsType[net.Error](err); ok && timeout.Timeout() {
			p.t.Fatalf("no %c after %q", last, replies)
		} else if err != nil {
			return append(replies, "closed")
		}
		reply := render(message)
		if reply[0] == 'S' {
			statuses = append(statuses, reply)
		} else if replies = append(replies, reply); reply[0] == last {
			slices.Sort(statuses)
			return append(replies, statuses...)
		}
	}
}

// render leaves out what may differ between servers: the wording of errors, and the OIDs of tables.
func render(message pgproto3.BackendMessage) string {
	switch m := message.(type) {
	case *pgproto3.ErrorResponse:
		if m.Code == "42703" || strings.HasPrefix(m.Message, "syntax error") {
			return fmt.Sprintf("E %s %s at %d", m.Severity, m.Code, m.Position)
		}
		return fmt.Sprintf("E %s %s", m.Severity, m.Code)
	case *pgproto3.NoticeResponse:
		return fmt.Sprintf("N %s %s", m.Severity, m.Code)
	case *pgproto3.RowDescription:
		text := "T"
		for _, f := range m.Fields {
			text += fmt.Sprintf(" %s:%d:%d:%d:%d", f.Name, f.DataTypeOID, f.DataTypeSize, f.TypeModifier, f.Format)
		}
		return text
	case *pgproto3.DataRow:
		text := "D"
		for _, cell := range m.Values {
			if cell == nil {
				text += " NULL"
			} else {
				text += fmt.Sprintf(" %q", cell)
			}
		}
		return text
	}
	encoded := must(message.Encode(nil))
	return strings.TrimSpace(string(encoded[:1]) + " " + strings.ReplaceAll(string(encoded[5:]), "\x00", "·"))
}

func (p *player) expect(want string, lines ...string) {
	p.t.Helper()
	if got := strings.Join(p.play(lines...), ", "); got != want {
		p.t.Errorf("%q:\n got %s\nwant %s", lines, got, want)
	}
}
