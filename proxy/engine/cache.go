package engine

import (
	"strconv"
	"strings"

	"github.com/maypok86/otter/v2"

	"portico/rewrite/parse"
)

const (
	cacheBytes = 256 << 20
	// A plan, with its parse tree, takes about this much memory for each byte of text, and this much at the least.
	bytesPerByte, leastBytes = 100, 16 << 10
)

// planKey has the user and the version in it, so no two policies ever share a plan.
type planKey struct {
	scope scope
	text  string
	// variant has the declared types of a statement's parameters, or the literals that a shape's plan depends on.
	variant string
	isShape bool
}

type planCache = otter.Cache[planKey, *compiled]

func newPlanCache() *planCache {
	return otter.Must(&otter.Options[planKey, *compiled]{
		MaximumWeight: cacheBytes,
		Weigher: func(key planKey, _ *compiled) uint32 {
			return uint32(leastBytes + bytesPerByte*(len(key.text)+len(key.variant)))
		},
	})
}

func (e *Engine) remember(key planKey, c *compiled) {
	if !c.ReadsClock {
		e.plans.Set(key, c)
	}
}

// fixLiterals notes which of the literals the plan depends on.
func (c *compiled) fixLiterals(literals []parse.Literal) {
	c.fixed = make(map[int]string, len(literals))
	for i, literal := range literals {
		c.fixed[i] = literal.Text
	}
	for _, lifted := range c.Lifted {
		delete(c.fixed, lifted.Literal)
	}
}

// serves reports whether the plan holds for other literals in the same shape.
func (c *compiled) serves(literals []parse.Literal) bool {
	for i, text := range c.fixed {
		if literals[i].Text != text {
			return false
		}
	}
	return true
}

// variant joins the literals that are in the places of the plan's fixed ones.
func (c *compiled) variant(literals []parse.Literal) string {
	var key strings.Builder
	for i, literal := range literals {
		if _, fixed := c.fixed[i]; fixed {
			key.WriteString(strconv.Itoa(i) + "\x00" + literal.Text + "\x00")
		}
	}
	return key.String()
}
