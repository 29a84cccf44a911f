package settings_test

import (
	"fmt"
	"strings"
	"testing"

	"portico/internal/sqlerr"
	"portico/proxy/settings"
)

// Package pgwire compares the settings' behaviour with PostgreSQL's.

func TestEveryDefaultIsAValueOfItsKind(t *testing.T) {
	for _, d := range settings.All() {
		change, err := settings.NewStore().Propose(strings.ToUpper(d.Name), &d.Default)
		if !d.Writable() && sqlerr.Code(err) != "55P02" || d.Writable() && (err != nil || change.New != d.Default) {
			t.Errorf("%s = %q gives %q, %v", d.Name, d.Default, change.New, err)
		}
	}
}

func TestCustomSettingsAreBounded(t *testing.T) {
	store, long := settings.NewStore(), strings.Repeat("x", settings.MaxValueBytes+1)
	for i := range settings.MaxCustom {
		if _, err := store.Propose(fmt.Sprint("app.n", i), nil); err != nil {
			t.Fatal(err)
		}
	}
	for name, text := range map[string]string{"app.another": "", "app.n0": long} {
		if _, err := store.Propose(name, &text); sqlerr.Code(err) != "54000" {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
