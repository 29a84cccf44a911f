package catalog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"portico/config"
)

// Network finds the path between two nodes. It is a forest, of which each branch knows whether it lies on a loop of joins.
type Network struct {
	branches map[*Node]*branch
}

// branch ties a node to its parent in the forest. A tree's top has no join.
type branch struct {
	node   *Node
	parent *branch
	depth  int
	// down is walked from the parent and up toward it. They differ where each of the two nodes declares the join.
	down, up *Join
	rival    *Join
}

// Step is a join, walked from Parent to Node.
type Step struct {
	Join         *Join
	Parent, Node *Node
	// Rival is a join that gives a second way to take this step, or nil.
	Rival *Join
}

// IsForward reports whether the join is walked in its declared direction.
func (s Step) IsForward() bool { return s.Join.From == s.Parent }

// Path lists the steps from one node to another, if joins connect them.
func (n *Network) Path(from, to *Node) (steps []Step, connected bool) {
	if from == to {
		return nil, true
	}
	rising, falling, connected := n.between(from, to)
	for _, b := range rising {
		steps = append(steps, Step{b.up, b.node, b.parent.node, b.rival})
	}
	for _, b := range slices.Backward(falling) {
		steps = append(steps, Step{b.down, b.parent.node, b.node, b.rival})
	}
	return steps, connected
}

// between lists the branches from each of two nodes up to where they meet.
func (n *Network) between(from, to *Node) (one, other []*branch, connected bool) {
	for a, b := n.branches[from], n.branches[to]; a != nil && b != nil; {
		switch {
		case a == b:
			return one, other, true
		case a.depth >= b.depth:
			one, a = append(one, a), a.parent
		default:
			other, b = append(other, b), b.parent
		}
	}
	return nil, nil, false
}

// NewNetwork connects nodes by joins, in both directions. A loop makes its paths ambiguous unless one of via lies on it.
// via is read as seen from root; both may be nil.
func NewNetwork(all []*Join, root *Node, via []*Join) *Network {
	joins := withoutMirrors(slices.Concat(via, all))
	if via != nil {
		sortByPreference(joins, root, via)
	}
	tree, loops := spanningTree(joins)
	n := grow(tree, root)
	for _, j := range loops {
		one, other, _ := n.between(j.From, j.To)
		loop := slices.Concat(one, other)
		if slices.Contains(via, j) || !slices.ContainsFunc(loop, func(b *branch) bool { return slices.Contains(via, b.down) }) {
			for _, b := range loop {
				b.rival = j
			}
		}
	}
	for _, j := range all {
		if b := n.branches[j.To]; b.parent != nil && b.parent.node == j.From && b.down.From != j.From && b.down.link == j.link {
			b.down = j
		}
		if b := n.branches[j.From]; b.parent != nil && b.parent.node == j.To && b.up.From != j.From && b.up.link == j.link {
			b.up = j
		}
	}
	return n
}

// sortByPreference puts the picked joins first, then those nearest the root, and last those that lead to the same node as a picked one.
func sortByPreference(joins []*Join, root *Node, via []*Join) {
	nearest := grow(joins, root).branches
	rank := func(j *Join) int {
		switch {
		case slices.Contains(via, j):
			return -1
		case slices.ContainsFunc(via, func(v *Join) bool { return v.To == j.To && v.To != root }):
			return 2 * len(joins)
		case slices.ContainsFunc(via, func(v *Join) bool { return v.To == j.From }): // it goes on where a picked one ends
			return 2 * min(nearest[j.From].depth, nearest[j.To].depth)
		}
		return 1 + 2*min(nearest[j.From].depth, nearest[j.To].depth)
	}
	slices.SortStableFunc(joins, func(a, b *Join) int { return cmp.Compare(rank(a), rank(b)) })
}

// grow reaches each node by the fewest joins, starting from root if there is one.
func grow(joins []*Join, root *Node) *Network {
	n, touching, tops := &Network{map[*Node]*branch{}}, map[*Node][]*Join{}, []*Node{root}
	for _, j := range joins {
		touching[j.From], touching[j.To], tops = append(touching[j.From], j), append(touching[j.To], j), append(tops, j.From)
	}
	for _, top := range tops {
		if top == nil || n.branches[top] != nil {
			continue
		}
		n.branches[top] = &branch{node: top}
		for queue := []*branch{n.branches[top]}; len(queue) > 0; queue = queue[1:] {
			for _, j := range touching[queue[0].node] {
				for _, next := range []*Node{j.To, j.From} {
					if n.branches[next] == nil {
						n.branches[next] = &branch{node: next, parent: queue[0], depth: queue[0].depth + 1, down: j, up: j}
						queue = append(queue, n.branches[next])
					}
				}
			}
		}
	}
	return n
}

// link is equal for joins with the same ends and condition, as when each of two nodes declares its side.
type link struct{ ends, condition string }

var conjunction = regexp.MustCompile(`(?i)\sand\s`)

// readLink ignores spaces, and the order of terms and of an equality's sides.
func readLink(j *Join) link {
	terms := conjunction.Split(j.On.Text, -1)
	for i, term := range terms {
		sides := strings.Split(strings.Join(strings.Fields(term), ""), "=")
		if len(sides) == 2 {
			slices.Sort(sides)
		}
		terms[i] = strings.Join(sides, "=")
	}
	slices.Sort(terms)
	return link{min(j.From.Name, j.To.Name) + "\x00" + max(j.From.Name, j.To.Name), strings.Join(terms, " ")}
}

// withoutMirrors keeps the first join of each link.
func withoutMirrors(joins []*Join) []*Join {
	seen := map[link]bool{}
	return filter(joins, func(j *Join) bool {
		first := !seen[j.link]
		seen[j.link] = true
		return first
	})
}

// spanningTree takes joins in order, and sets aside each that would close a loop.
func spanningTree(joins []*Join) (tree, loops []*Join) {
	leaders := map[*Node]*Node{}
	var leader func(*Node) *Node
	leader = func(n *Node) *Node {
		if leaders[n] == nil {
			return n
		}
		leaders[n] = leader(leaders[n])
		return leaders[n]
	}
	for _, j := range joins {
		if from, to := leader(j.From), leader(j.To); from == to {
			loops = append(loops, j)
		} else {
			leaders[to], tree = from, append(tree, j)
		}
	}
	return tree, loops
}

// checkCycles reports joins that lead, in their declared directions, back to where they start.
func (b *builder) checkCycles(domain *Domain) {
	leaving := map[*Node][]*Join{}
	for _, j := range withoutMirrors(domain.Joins) {
		leaving[j.From] = append(leaving[j.From], j)
	}
	var trail []string
	onTrail, done := map[*Node]int{}, map[*Node]bool{}
	var visit func(*Node)
	visit = func(n *Node) {
		if done[n] {
			return
		}
		trail = append(trail, n.Name)
		onTrail[n] = len(trail)
		for _, j := range leaving[n] {
			if start := onTrail[j.To]; start > 0 {
				b.mistake(config.Name{At: j.On.At}, "the joins of domain %q form a cycle: %s -> %s; give one end a node of its own on the same dataset",
					domain.Name, strings.Join(trail[start-1:], " -> "), j.To.Name)
			} else {
				visit(j.To)
			}
		}
		trail, onTrail[n], done[n] = trail[:len(trail)-1], 0, true
	}
	for _, n := range domain.Nodes {
		visit(n)
	}
}
