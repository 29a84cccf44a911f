package builtin

import (
	"slices"
	"strings"

	"github.com/jackc/pgerrcode"

	"portico/internal/sqlerr"
	"portico/internal/value"
)

var jsonbFunctions = library{
	"@>(jsonb,jsonb)": onJSONPair(jsonbContains),
	"<@(jsonb,jsonb)": swapped(onJSONPair(jsonbContains)),
	"?(jsonb,text) ?|(jsonb,_text)": onJSON(func(_ *site, j value.JSON, a args) (any, error) {
		return slices.ContainsFunc(spread(a), func(key any) bool { return key != nil && hasKey(j, key.(string)) }), nil
	}),
	"?&(jsonb,_text)": onJSON(func(_ *site, j value.JSON, a args) (any, error) {
		return !slices.ContainsFunc(spread(a), func(key any) bool { return key != nil && !hasKey(j, key.(string)) }), nil
	}),
	"||(jsonb,jsonb)":     onJSONPair(concatenateJSONB),
	"-(jsonb,text|_text)": onJSON(deleteKeys),
	"-(jsonb,int4)":       onJSON(deleteElement),

	"#-(jsonb,_text)":                      editor(func(args) edit { return edit{} }),
	"jsonb_set(jsonb,_text,jsonb,bool)":    editor(func(a args) edit { return edit{item: a.text(2), create: a[3] == true} }),
	"jsonb_insert(jsonb,_text,jsonb,bool)": editor(func(a args) edit { return edit{a.text(2), true, true, a[3] == true} }),

	"jsonb_pretty(jsonb)": onJSON(func(_ *site, j value.JSON, _ args) (any, error) {
		return string(appendPretty(nil, j, "\n")), nil
	}),
}

func onJSONPair(f func(a, b value.JSON) (any, error)) function {
	return onJSON(func(_ *site, left value.JSON, a args) (any, error) {
		right, err := value.ParseJSON(a.text(1))
		if err != nil {
			return nil, err
		}
		return f(left, right)
	})
}

func asArray(j value.JSON) value.JSON {
	return choose(j.Kind() == "array", j, value.JSON{Text: "[]", Items: []value.JSON{j}})
}

func hasKey(j value.JSON, key string) bool {
	return keyIndex(j, key) >= 0 || slices.ContainsFunc(asArray(j).Items, func(item value.JSON) bool { return isText(item, key) })
}

// jsonbContains lets an array contain a lone scalar, at the top only.
func jsonbContains(outer, inner value.JSON) (any, error) {
	if outer.Kind() == "array" && !isContainer(inner) {
		inner = asArray(inner)
	}
	return contains(outer, inner), nil
}

func contains(outer, inner value.JSON) bool {
	if outer.Kind() != inner.Kind() || !isContainer(outer) {
		return outer.Compare(inner) == 0
	}
	next := 0 // both objects have their keys in one order
	for i, item := range inner.Items {
		candidates := outer.Items
		if inner.Keys != nil {
			skipped := slices.IndexFunc(outer.Keys[next:], func(key value.JSON) bool { return key.Text == inner.Keys[i].Text })
			if skipped < 0 {
				return false
			}
			next += skipped + 1
			candidates = outer.Items[next-1 : next]
		}
		if !slices.ContainsFunc(candidates, func(candidate value.JSON) bool { return contains(candidate, item) }) {
			return false
		}
	}
	return true
}

// respell writes a container whose keys or items have changed.
func respell(j value.JSON) string {
	members := make([]string, len(j.Items))
	for i, item := range j.Items {
		if members[i] = item.Text; j.Kind() == "object" {
			members[i] = j.Keys[i].Text + ":" + item.Text
		}
	}
	return j.Text[:1] + strings.Join(members, ",") + j.Text[len(j.Text)-1:]
}

func toJSONB(j value.JSON) (any, error) { return value.NormalizeJSON(respell(j)) }

func concatenateJSONB(a, b value.JSON) (any, error) {
	if a.Kind() != "object" || b.Kind() != "object" {
		a, b = asArray(a), asArray(b)
	}
	a.Keys, a.Items = append(a.Keys, b.Keys...), append(a.Items, b.Items...)
	return toJSONB(a)
}

func without(j value.JSON, i int) value.JSON {
	if j.Items = slices.Delete(j.Items, i, i+1); j.Kind() == "object" {
		j.Keys = slices.Delete(j.Keys, i, i+1)
	}
	return j
}

func deleteKeys(_ *site, j value.JSON, a args) (any, error) {
	switch keys, _ := a[1].(value.Array); {
	case isNested(keys):
		return nil, subscriptError("wrong number of array subscripts")
	case !isContainer(j):
		return nil, invalidParameter("cannot delete from scalar")
	}
	doomed := map[string]bool{}
	for _, key := range spread(a) {
		if key != nil {
			doomed[string(value.AppendJSONString(nil, key.(string)))] = true
		}
	}
	kept := value.JSON{Text: j.Text}
	for i, name := range choose(j.Kind() == "object", j.Keys, j.Items) {
		if !doomed[name.Text] {
			kept.Keys, kept.Items = append(kept.Keys, name), append(kept.Items, j.Items[i])
		}
	}
	return toJSONB(kept)
}

func deleteElement(_ *site, j value.JSON, a args) (any, error) {
	if err := requireKind(j, "array", "delete by index from"); err != nil {
		return nil, err
	}
	if i := elementIndex(j, a.int(1)); hasItem(j, i) {
		j = without(j, i)
	}
	return toJSONB(j)
}

// edit is what to do at the end of a path. With no item it deletes.
type edit struct {
	item                  string
	create, insert, after bool
}

func editor(describe func(args) edit) function {
	return onJSON(func(_ *site, j value.JSON, a args) (any, error) {
		path, e := a.array(1), describe(a)
		switch {
		case isNested(path):
			return nil, subscriptError("wrong number of array subscripts")
		case !isContainer(j):
			return nil, invalidParameter("cannot %s path in scalar", choose(e.item == "", "delete", "set"))
		case len(path) == 0, len(j.Items) == 0 && !e.create:
			return j.Text, nil
		}
		j, err := e.apply(j, path, 0)
		if err != nil {
			return nil, err
		}
		return toJSONB(j)
	})
}

func (e edit) apply(j value.JSON, path value.Array, level int) (_ value.JSON, err error) {
	name, ok := path[level].(string)
	if !ok {
		return j, nullNotAllowed("path element at position %d is null", level+1)
	}
	i := keyIndex(j, name)
	if j.Kind() == "array" {
		if i, ok = parseIndex(name); !ok {
			return j, sqlerr.New(pgerrcode.InvalidTextRepresentation, `path element at position %d is not an integer: "%s"`, level+1, name)
		}
		i = elementIndex(j, i)
	}
	switch {
	case !isContainer(j):
		return j, nil
	case level == len(path)-1:
		j, err = e.change(j, name, i)
	case hasItem(j, i):
		j.Items[i], err = e.apply(j.Items[i], path, level+1)
	}
	j.Text = respell(j)
	return j, err
}

func (e edit) change(j value.JSON, name string, i int) (value.JSON, error) {
	item, exists := value.JSON{Text: e.item}, hasItem(j, i)
	switch {
	case exists && e.item == "":
		return without(j, i), nil
	case exists && !e.insert:
		j.Items[i] = item
	case !e.create:
	case j.Kind() == "array":
		j.Items = slices.Insert(j.Items, min(max(i+choose(exists && e.after, 1, 0), 0), len(j.Items)), item)
	case exists:
		return j, invalidParameter("cannot replace existing key")
	default:
		j.Keys, j.Items = append(j.Keys, value.JSON{Text: string(value.AppendJSONString(nil, name))}), append(j.Items, item)
	}
	return j, nil
}

// appendPretty starts each line with newline, which includes the indentation. It stops early past maxBytes.
func appendPretty(buf []byte, j value.JSON, newline string) []byte {
	if !isContainer(j) {
		return append(buf, j.Text...)
	}
	inner := newline + "    "
	buf = append(buf, j.Text[0])
	for i := 0; i < len(j.Items) && len(buf) <= maxBytes; i++ {
		if buf = append(append(buf, choose(i > 0, ",", "")...), inner...); j.Keys != nil {
			buf = append(append(buf, j.Keys[i].Text...), ": "...)
		}
		buf = appendPretty(buf, j.Items[i], inner)
	}
	return append(append(buf, newline...), j.Text[len(j.Text)-1])
}
