package drivers_test

import (
	"reflect"
	"testing"

	"github.com/jackc/pgx/v5/pgproto3"

	"portico/drivers"
	"portico/internal/types"
	"portico/internal/value"
)

func TestARowIsWrittenAndReadAsPgproto3Does(t *testing.T) {
	columns := []types.Spec{types.Int2.Plain(), types.Text.Plain(), types.Text.Plain(), types.Int2.Plain()}
	got, err := drivers.AppendRow([]byte("kept"), columns, []int16{0, 0, 0, 1}, []any{int64(7), nil, "", int64(7)}, value.Standard)
	cells := [][]byte{[]byte("7"), nil, {}, {0, 7}}
	want, _ := (&pgproto3.DataRow{Values: cells}).Encode([]byte("kept"))
	if err != nil || string(got) != string(want) {
		t.Fatalf("got %q, %v; want %q", got, err, want)
	}
	message := got[len("kept"):]
	if read := drivers.Cells(message, nil); !reflect.DeepEqual(read, cells) {
		t.Errorf("got %q", read)
	}
	for size := range message {
		if read := drivers.Cells(message[:size], nil); len(read) >= len(cells) {
			t.Errorf("%d bytes give %q", size, read)
		}
	}
}

func TestARowThatCannotBeWrittenLeavesNothing(t *testing.T) {
	got, err := drivers.AppendRow([]byte("kept"), []types.Spec{types.Named("point").Plain()}, []int16{1}, []any{"(1,2)"}, value.Standard)
	if err == nil || string(got) != "kept" {
		t.Errorf("got %q, %v", got, err)
	}
}
