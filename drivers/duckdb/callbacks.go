package duckdb

/*
#include <stdlib.h>

void porticoBind(void *info);
void *porticoCopyBinding(void *data);
void porticoCall(void *info, void *input, void *output);
void porticoRound15(void *info, void *input, void *output);
*/
import "C"

import (
	"fmt"
	"runtime/cgo"
	"runtime/debug"
	"unsafe"

	duck "github.com/duckdb/duckdb-go-bindings"
)

// reference is a Go value's handle in C memory, where DuckDB may keep a pointer to it.
type reference struct{ pointer unsafe.Pointer }

func newReference(target any) reference {
	r := reference{C.malloc(C.size_t(unsafe.Sizeof(cgo.Handle(0))))}
	*(*cgo.Handle)(r.pointer) = cgo.NewHandle(target)
	return r
}

func (r reference) target() any { return (*cgo.Handle)(r.pointer).Value() }

func (r reference) free() {
	(*cgo.Handle)(r.pointer).Delete()
	C.free(r.pointer)
}

// The callbacks, as DuckDB takes them. They run on its threads.
var (
	bindCallback    unsafe.Pointer = C.porticoBind
	callCallback    unsafe.Pointer = C.porticoCall
	round15Callback unsafe.Pointer = C.porticoRound15
)

// porticoBind ties one use of a function to the connection whose statement it is in.
//
//export porticoBind
func porticoBind(pointer unsafe.Pointer) {
	info := duck.BindInfo{Ptr: pointer}
	db := reference{duck.ScalarFunctionBindGetExtraInfo(info)}.target().(*database)
	var client duck.ClientContext
	duck.ScalarFunctionGetClientContext(info, &client)
	c, ok := db.conns.Load(connectionID(client))
	if !ok {
		duck.ScalarFunctionBindSetError(info, errNoRequest.Error())
		return
	}
	duck.ScalarFunctionSetBindData(info, c.(*conn).self.pointer, nil)
	duck.ScalarFunctionSetBindDataCopy(info, C.porticoCopyBinding)
}

// porticoCopyBinding shares the reference, which the connection owns.
//
//export porticoCopyBinding
func porticoCopyBinding(data unsafe.Pointer) unsafe.Pointer { return data }

//export porticoCall
func porticoCall(pointer, input, output unsafe.Pointer) {
	info := duck.FunctionInfo{Ptr: pointer}
	running := reference{duck.ScalarFunctionGetBindData(info)}.target().(*conn).calls.Load()
	if running == nil {
		duck.ScalarFunctionSetError(info, errNoRequest.Error())
		return
	}
	defer func() {
		// A panic cannot unwind through DuckDB's frames.
		if cause := recover(); cause != nil {
			duck.ScalarFunctionSetError(info, running.remember(internalError(fmt.Errorf("panic: %v\n%s", cause, debug.Stack()))))
		}
	}()
	if err := running.run(duck.DataChunk{Ptr: input}, duck.Vector{Ptr: output}); err != nil {
		duck.ScalarFunctionSetError(info, running.remember(err))
	}
}

//export porticoRound15
func porticoRound15(_, input, output unsafe.Pointer) {
	chunk := duck.DataChunk{Ptr: input}
	var in, out vector
	in.load(duck.DataChunkGetVector(chunk, 0))
	out.load(duck.Vector{Ptr: output})
	for row := range int(duck.DataChunkGetSize(chunk)) {
		if in.isNull(row) {
			out.setNull(row)
		} else {
			*at[float64](&out, row) = round15(*at[float64](&in, row))
		}
	}
}
