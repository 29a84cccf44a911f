package config

import (
	"reflect"
	"slices"
	"strings"
	"sync"
)

// field is what a struct field's tags say.
type field struct {
	index                     []int
	typ                       reflect.Type
	keys                      []string // the usual spelling first
	required, explicit, prose bool
	// words has each word of the enum with its other spellings, the usual one first.
	words [][]string
	doc   string
}

// layout is the keys of one struct.
type layout struct {
	fields []*field
	byKey  map[string]*field
	keys   []string
}

var layouts sync.Map // reflect.Type to *layout

func layoutOf(t reflect.Type) *layout {
	if known, ok := layouts.Load(t); ok {
		return known.(*layout)
	}
	l := &layout{byKey: map[string]*field{}}
	for _, member := range reflect.VisibleFields(t) {
		tag, ok := member.Tag.Lookup("key")
		if !ok {
			continue
		}
		options := strings.Split(tag, ",")
		f := &field{
			index: member.Index, typ: member.Type, keys: strings.Split(options[0], "|"), doc: member.Tag.Get("doc"),
			required: slices.Contains(options[1:], "required"),
			explicit: slices.Contains(options[1:], "explicit"),
			prose:    slices.Contains(options[1:], "prose"),
		}
		if enum, ok := member.Tag.Lookup("enum"); ok {
			for word := range strings.SplitSeq(enum, ",") {
				f.words = append(f.words, strings.Split(word, "|"))
			}
		}
		l.fields, l.keys = append(l.fields, f), append(l.keys, f.keys...)
		for _, key := range f.keys {
			l.byKey[key] = f
		}
	}
	layouts.Store(t, l)
	return l
}

// textDecoder is a struct that is written as one piece of text.
type textDecoder interface {
	decodeText(d *decoder, text Name)
}

// finisher is a struct with rules that span its keys. It is called once they are decoded.
type finisher interface {
	finish(d *decoder, n *node)
}

func isText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[textDecoder]())
}
