package suggest

import (
	"strings"
	"testing"
)

func TestNearest(t *testing.T) {
	known := []string{"data_gates", "data_keys", "name", "orders", "order", "région"}
	for typed, want := range map[string]string{
		"data_kyes": "data_keys", "data-gates": "data_gates", "NAME": "name", "naem": "name", "ordres": "orders",
		"ordr": "order", "region": "région", "users": "", "x": "", "": "", strings.Repeat("a", 1000): "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
