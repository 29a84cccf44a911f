package pgwire

import (
	"github.com/jackc/pgx/v5/pgproto3"

	"portico/internal/sqlerr"
	"portico/proxy/session"
)

var errMalformed = violation("invalid message format")

func (c *conn) dispatch(kind byte, body []byte) error {
	switch kind {
	case 'Q':
		var query pgproto3.Query
		if query.Decode(body) != nil {
			return errMalformed
		}
		return c.session.Query(query.String)
	case 'P':
		return c.parse(body)
	case 'B':
		return c.bind(body)
	case 'D':
		return c.describe(body)
	case 'E':
		var execute pgproto3.Execute
		if execute.Decode(body) != nil {
			return errMalformed
		}
		return c.session.Execute(execute.Portal, int64(int32(execute.MaxRows)))
	case 'C':
		return c.closeObject(body)
	case 'S':
		return c.session.Sync()
	case 'H':
		return c.flush()
	}
	return sqlerr.Unsupported("the FunctionCall message")
}

// acknowledge sends a message without a body if a step succeeded.
func (c *conn) acknowledge(kind byte, err error) error {
	if err == nil {
		c.signal(kind)
	}
	return err
}

func (c *conn) parse(body []byte) error {
	var parse pgproto3.Parse
	if parse.Decode(body) != nil {
		return errMalformed
	}
	return c.acknowledge(parseComplete, c.session.Parse(parse.Name, parse.Query, parse.ParameterOIDs))
}

func (c *conn) bind(body []byte) error {
	var bind pgproto3.Bind
	if bind.Decode(body) != nil {
		return errMalformed
	}
	return c.acknowledge(bindComplete, c.session.Bind(session.Binding{
		Portal: bind.DestinationPortal, Statement: bind.PreparedStatement,
		ParamFormats: bind.ParameterFormatCodes, Params: bind.Parameters, ResultFormats: bind.ResultFormatCodes,
	}))
}

func (c *conn) describe(body []byte) error {
	var describe pgproto3.Describe
	if describe.Decode(body) != nil {
		return errMalformed
	}
	switch describe.ObjectType {
	case 'S':
		params, shape, err := c.session.DescribeStatement(describe.Name)
		if err == nil {
			c.sendParams(params)
			c.sendShape(shape)
		}
		return err
	case 'P':
		shape, err := c.session.DescribePortal(describe.Name)
		if err == nil {
			c.sendShape(shape)
		}
		return err
	}
	return violation("invalid DESCRIBE message subtype %d", describe.ObjectType)
}

func (c *conn) closeObject(body []byte) error {
	var request pgproto3.Close
	switch {
	case request.Decode(body) != nil:
		return errMalformed
	case request.ObjectType == 'S':
		c.session.CloseStatement(request.Name)
	case request.ObjectType == 'P':
		c.session.ClosePortal(request.Name)
	default:
		return violation("invalid CLOSE message subtype %d", request.ObjectType)
	}
	c.signal(closeComplete)
	return nil
}
