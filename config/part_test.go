package config

import (
	"math/rand/v2"
	"reflect"
	"strings"
	"testing"
	"testing/fstest"
)

func TestWrittenPartsReadBack(t *testing.T) {
	awkward := []string{
		"null", "~", "no", "007", "1.10", "0x1F", "1e3", "a b", " ", "\n", "\r", "\t", "\\", `"`, "'", ":", ": ", "::", " #", "--", "---", ",", "[", "}",
		"*", "&", "!", "|", "<<", "$", "${", "${A}", "$${", "é", "\u00a0", "\u2028", "\ufeff", "\x1b", "😀",
	}
	random := rand.New(rand.NewPCG(1, 2))
	text := func() string {
		var text strings.Builder
		for range 1 + random.IntN(4) {
			text.WriteString(awkward[random.IntN(len(awkward))])
		}
		return text.String()
	}
	for range 2000 {
		key, value := text(), text()
		parts := []Part{
			NewPart("roles", Fields{"name": "r", "description": Literal(value)}),
			NewPart("users", Fields{"name": "u", "password": "p", "attributes": Fields{key: []any{Literal(value), nil}}}),
		}
		files, err := Files("w", parts)
		if err != nil {
			t.Fatal(err)
		}
		folder := fstest.MapFS{}
		for name, text := range files {
			folder[name] = &fstest.MapFile{Data: []byte(text)}
		}
		read, again, err := Split(folder, "", func(string, string, bool) (string, bool) { return "", false })
		if err != nil || !reflect.DeepEqual(again, parts) {
			t.Fatalf("%v read back as %v: %v", files, again, err)
		}
		for _, p := range []*Project{read, Assemble("w", parts)} {
			if len(p.Mistakes) > 0 || p.Roles[0].Description != value || !reflect.DeepEqual(p.Users[0].Attributes, Attributes{key: []any{value, nil}}) {
				t.Fatalf("got %+v", p)
			}
		}
	}
}
