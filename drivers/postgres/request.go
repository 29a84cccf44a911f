package postgres

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/jackc/pgerrcode"
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/drivers"
	"portico/internal/sqlerr"
	"portico/internal/types"
	"portico/internal/value"
)

const (
	// A connection keeps at most maxStatements prepared, none longer than maxStatementSize.
	maxStatements    = 256
	maxStatementSize = 16 << 10
	// A statement slower than this is not kept: planning is a small part of its cost,
	// and on reuse the server might choose a plan that ignores its arguments.
	slowStatement = 25 * time.Millisecond
)

// settings are the parts of an Env that the server needs.
type settings struct {
	zone, dateOrder, intervalStyle string
	extraFloatDigits               int
}

const applySettings = `SELECT set_config('TimeZone', $1, false), set_config('DateStyle', $2, false),
	set_config('IntervalStyle', $3, false), set_config('extra_float_digits', $4, false)`

// statementKey holds the settings because the server reads literals and folds constants under them.
type statementKey struct {
	sql string
	settings
}

type statement struct {
	name     string
	argTypes []*types.Type
	// columns are the OIDs of the result's types. The server fails a statement rather than change them.
	columns []uint32
}

// exchange is one request as it was sent.
type exchange struct {
	key       statementKey
	statement *statement
	// reused says that the statement was prepared by an earlier request.
	reused bool
	// preamble says that the server answers applySettings first.
	preamble bool
}

// send writes a request as one pipeline, in one transaction.
func (c *conn) send(request *drivers.Request) (exchange, error) {
	env := request.Env
	e := exchange{key: statementKey{request.SQL, settings{env.Zone.String(), env.DateOrder, env.IntervalStyle, env.ExtraFloatDigits}}}
	e.statement, e.reused = c.statements.Get(e.key)
	if e.reused && (!slices.Equal(e.statement.argTypes, request.ArgTypes) || !e.statement.gives(request.Columns)) {
		c.statements.Remove(e.key)
		e.reused = false
	}
	for _, name := range c.evicted {
		c.queue((&pgproto3.Close{ObjectType: 'S', Name: name}).Encode(c.out))
	}
	c.evicted = c.evicted[:0]
	if e.preamble = c.settings != e.key.settings; e.preamble {
		c.queueSettings(e.key.settings)
	}
	if !e.reused {
		e.statement = c.queueParse(request)
		c.statements.Add(e.key, e.statement)
	}
	bind := pgproto3.Bind{PreparedStatement: e.statement.name, Parameters: c.argumentTexts(request), ResultFormatCodes: request.Formats}
	c.queue(bind.Encode(c.out))
	clear(c.scratch.texts[:]) // or they would keep a long argument alive
	if !e.reused {
		c.queue((&pgproto3.Describe{ObjectType: 'P'}).Encode(c.out))
	}
	c.queue((&pgproto3.Execute{}).Encode(c.out))
	c.queue((&pgproto3.Sync{}).Encode(c.out))
	return e, c.flush()
}

func (c *conn) queueSettings(s settings) {
	args := [][]byte{[]byte(s.zone), []byte("ISO, " + s.dateOrder), []byte(s.intervalStyle), []byte(strconv.Itoa(s.extraFloatDigits))}
	c.queue((&pgproto3.Parse{Query: applySettings}).Encode(c.out))
	c.queue((&pgproto3.Bind{Parameters: args}).Encode(c.out))
	c.queue((&pgproto3.Execute{}).Encode(c.out))
	c.settings = s
}

func (c *conn) queueParse(request *drivers.Request) *statement {
	c.prepared++
	s := &statement{name: "s" + strconv.Itoa(c.prepared), argTypes: slices.Clone(request.ArgTypes)}
	oids := make([]uint32, len(s.argTypes))
	for i, t := range s.argTypes {
		oids[i] = t.OID
	}
	c.queue((&pgproto3.Parse{Name: s.name, Query: request.SQL, ParameterOIDs: oids}).Encode(c.out))
	return s
}

func checkArguments(request *drivers.Request) error {
	if len(request.Args) > math.MaxUint16 {
		return sqlerr.New(pgerrcode.ProgramLimitExceeded, "a statement can pass at most %d values to PostgreSQL", math.MaxUint16)
	}
	return nil
}

// argumentTexts are valid until the next call.
func (c *conn) argumentTexts(request *drivers.Request) [][]byte {
	texts, buf := c.scratch.texts[:0], c.scratch.bytes[:0]
	for i, arg := range request.Args {
		var text []byte
		if start := len(buf); arg != nil {
			buf = value.AppendText(buf, request.ArgTypes[i], arg, value.Standard)
			text = buf[start:]
		}
		texts = append(texts, text)
	}
	return texts
}

func (s *statement) gives(columns []types.Spec) bool {
	return slices.EqualFunc(s.columns, columns, func(oid uint32, column types.Spec) bool { return oid == column.OID })
}

// describe reads the statement's RowDescription, and checks it against what the client was promised.
func (s *statement) describe(message []byte, promised []types.Spec) error {
	var description pgproto3.RowDescription
	if err := description.Decode(message[messageHeader:]); err != nil {
		return &drivers.Error{Code: pgerrcode.ProtocolViolation, Err: err}
	}
	for _, field := range description.Fields {
		s.columns = append(s.columns, field.DataTypeOID)
	}
	if !s.gives(promised) {
		return &drivers.Error{Code: pgerrcode.DatatypeMismatch, Err: fmt.Errorf("the result has the type OIDs %v, not those of %v", s.columns, promised)}
	}
	return nil
}
