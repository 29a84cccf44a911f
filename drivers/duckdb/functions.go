package duckdb

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"

	duck "github.com/duckdb/duckdb-go-bindings"
	"github.com/jackc/pgerrcode"

	"portico/drivers"
	"portico/internal/builtin"
	"portico/internal/value"
)

// registerFunctions gives the database portico_round15, and for each scalar T the functions portico_T,
// portico_T_list and portico_T_list_list. Those take a key of the request's Calls, then the call's arguments.
func (c *conn) registerFunctions() error {
	double, anything := duck.CreateLogicalType(duck.TypeDouble), duck.CreateLogicalType(duck.TypeAny)
	defer duck.DestroyLogicalType(&double)
	defer duck.DestroyLogicalType(&anything)
	err := c.register("portico_round15", double, func(f duck.ScalarFunction) {
		duck.ScalarFunctionAddParameter(f, double)
		duck.ScalarFunctionSetFunction(f, round15Callback)
	})
	dispatch := func(f duck.ScalarFunction) {
		duck.ScalarFunctionSetVarargs(f, anything)
		duck.ScalarFunctionSetSpecialHandling(f)
		duck.ScalarFunctionSetExtraInfo(f, c.db.self.pointer, nil)
		duck.ScalarFunctionSetBind(f, bindCallback)
		duck.ScalarFunctionSetFunction(f, callCallback)
	}
	for _, s := range scalars {
		name, result := "portico_"+s.function, duck.CreateLogicalType(s.kind)
		for range 3 {
			err = errors.Join(err, c.register(name, result, dispatch))
			list := duck.CreateListType(result)
			duck.DestroyLogicalType(&result)
			name, result = name+"_list", list
		}
		duck.DestroyLogicalType(&result)
	}
	return err
}

func (c *conn) register(name string, result duck.LogicalType, define func(duck.ScalarFunction)) error {
	f := duck.CreateScalarFunction()
	defer duck.DestroyScalarFunction(&f)
	duck.ScalarFunctionSetName(f, name)
	duck.ScalarFunctionSetReturnType(f, result)
	define(f)
	if duck.RegisterScalarFunction(c.handle, f) == duck.StateError {
		return fmt.Errorf("cannot register %s", name)
	}
	return nil
}

var errNoRequest = errors.New("a portico_ function was called outside a request")

const (
	// failurePrefix and a number stand for a Go error while it passes through DuckDB as text.
	failurePrefix = "portico failure "
	// DuckDB may swallow any number of errors, in TRY or while it folds constants, so only the latest are kept.
	keptFailures = 1024
)

// calls are the Go functions of one running statement.
type calls struct {
	ctx   context.Context
	byKey map[string]*builtin.Call

	mu       sync.Mutex
	failures map[string]error
	failed   int
}

// run evaluates one call for a chunk of arguments.
func (c *calls) run(input duck.DataChunk, output duck.Vector) error {
	size := int(duck.DataChunkGetSize(input))
	if size == 0 {
		return nil
	}
	call, readers, err := c.resolve(input)
	if err != nil {
		return err
	}
	out, args, done := viewOf(output), make([]any, len(readers)), c.ctx.Done()
	for row := range size {
		select {
		case <-done:
			return context.Cause(c.ctx)
		default:
		}
		if err := readRow(readers, row, args); err != nil {
			return err
		}
		result, err := apply(call, args)
		if err == nil {
			err = out.write(row, result)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *calls) resolve(input duck.DataChunk) (*builtin.Call, []reader, error) {
	vectors := make([]*vector, duck.DataChunkGetColumnCount(input))
	for i := range vectors {
		vectors[i] = viewOf(duck.DataChunkGetVector(input, duck.IdxT(i)))
	}
	if len(vectors) == 0 || vectors[0].kind != duck.TypeVarchar || vectors[0].isNull(0) {
		return nil, nil, internalError(errors.New("a portico_ function needs a key"))
	}
	key, args := vectors[0].bytes(0), vectors[1:]
	call := c.byKey[string(key)]
	if call == nil || len(call.Args) != len(args) {
		return nil, nil, internalError(fmt.Errorf("the request has no call %q of %d arguments", key, len(args)))
	}
	readers := make([]reader, len(args))
	for i, v := range args {
		readers[i] = newReader(v, call.Args[i].Type)
	}
	return call, readers, nil
}

func apply(call *builtin.Call, args []any) (result any, err error) {
	if !call.Strict || !slices.Contains(args, nil) {
		result, err = call.Run(args)
	}
	if result == nil && call.ReturnsSet {
		result = value.Array{}
	}
	return result, err
}

// remember returns the text that recall knows err by.
func (c *calls) remember(err error) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.failures == nil {
		c.failures = map[string]error{}
	}
	c.failed++
	number := strconv.Itoa(c.failed)
	c.failures[number] = err
	delete(c.failures, strconv.Itoa(c.failed-keptFailures))
	return failurePrefix + number
}

func (c *calls) recall(number string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.failures[number]
}

func internalError(err error) error { return &drivers.Error{Code: pgerrcode.InternalError, Err: err} }
