package pgwire

import (
	"encoding/binary"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgproto3"

	"portico/drivers"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/proxy/engine"
	"portico/proxy/session"
)

// The messages that have no body.
const (
	parseComplete   = '1'
	bindComplete    = '2'
	closeComplete   = '3'
	noData          = 'n'
	emptyQuery      = 'I'
	portalSuspended = 's'
	copyDone        = 'c'
)

func (c *conn) signal(kind byte) { c.out = append(c.buffer(), kind, 0, 0, 0, 4) }

// send is for the rarer messages. Those of every query are appended by hand, which allocates nothing.
func (c *conn) send(message pgproto3.BackendMessage) {
	out, err := message.Encode(c.buffer())
	if err != nil {
		c.broken = err
		return
	}
	c.out = out
}

// begin starts a message, which end completes.
func (c *conn) begin(kind byte) []byte { return append(c.buffer(), kind, 0, 0, 0, 0) }

func (c *conn) end(out []byte) {
	message := out[len(c.out):]
	binary.BigEndian.PutUint32(message[1:], uint32(len(message)-1))
	c.out = out
}

func (c *conn) sendParams(params []*types.Type) {
	out := binary.BigEndian.AppendUint16(c.begin('t'), uint16(len(params)))
	for _, t := range params {
		out = binary.BigEndian.AppendUint32(out, t.OID)
	}
	c.end(out)
}

func (c *conn) sendShape(shape session.Shape) {
	if shape.HasRows {
		c.Columns(shape.Fields, shape.Formats)
	} else {
		c.signal(noData)
	}
}

// report sends an error or a warning.
func (c *conn) report(severity string, e *sqlerr.Error) {
	clean := func(text string) string { return strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "?"), "?") }
	response := &pgproto3.ErrorResponse{
		Severity: severity, SeverityUnlocalized: severity, Code: e.Code,
		Message: clean(e.Message), Detail: clean(e.Detail), Hint: clean(e.Hint),
	}
	if e.Position > 0 && c.session != nil {
		if request := c.session.Request(); e.Position <= len(request)+1 {
			response.Position = int32(utf8.RuneCountInString(request[:e.Position-1])) + 1
		}
	}
	if severity == "WARNING" {
		c.send((*pgproto3.NoticeResponse)(response))
	} else {
		c.send(response)
	}
}

// The methods below serve session.Client.

func (c *conn) Columns(fields []engine.Field, formats []int16) {
	out := binary.BigEndian.AppendUint16(c.begin('T'), uint16(len(fields)))
	for i, field := range fields {
		out = append(append(out, field.Name...), 0)
		out = binary.BigEndian.AppendUint32(out, field.Table)
		out = binary.BigEndian.AppendUint16(out, uint16(field.Column))
		out = binary.BigEndian.AppendUint32(out, field.Type.OID)
		out = binary.BigEndian.AppendUint16(out, uint16(field.Type.Len))
		out = binary.BigEndian.AppendUint32(out, uint32(field.Type.Mod))
		out = binary.BigEndian.AppendUint16(out, formatCode(drivers.IsBinary(formats, i)))
	}
	c.end(out)
}

func formatCode(inBinary bool) uint16 {
	if inBinary {
		return 1
	}
	return 0
}

func (c *conn) Row(message []byte) error { return c.put(message) }

func (c *conn) Complete(tag session.Tag) {
	out := append(c.begin('C'), tag.Verb...)
	if tag.Rows >= 0 {
		out = strconv.AppendInt(append(out, ' '), tag.Rows, 10)
	}
	c.end(append(out, 0))
}

func (c *conn) Empty() { c.signal(emptyQuery) }

func (c *conn) Suspended() { c.signal(portalSuspended) }

func (c *conn) Warn(warning *sqlerr.Error) { c.report("WARNING", warning) }

func (c *conn) CopyStart(columns int, inBinary bool) {
	code := formatCode(inBinary)
	c.send(&pgproto3.CopyOutResponse{OverallFormat: byte(code), ColumnFormatCodes: slices.Repeat([]uint16{code}, columns)})
}

func (c *conn) CopyData(data []byte) error {
	c.out = binary.BigEndian.AppendUint32(append(c.buffer(), 'd'), uint32(len(data)+4))
	return c.put(data)
}

func (c *conn) CopyDone() { c.signal(copyDone) }
