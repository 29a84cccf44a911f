package plan

import "slices"

// DropIdleJoins takes out each left join that adds no row and no column: nothing else reads the scan
// on its right, which it matches on one unique column. The plan must be pruned before and after.
func DropIdleJoins(root *Select, isUnique func(scan *Scan, column int) bool) {
	reads := map[Expr]int{}
	Visitor{Expr: func(place *Expr) bool { reads[*place]++; return true }}.Walk(root)
	isIdle := func(join *Join) bool {
		scan, _ := join.Right.(*Scan)
		test, _ := join.On.(*Call)
		if join.Kind != LeftJoin || scan == nil || len(scan.Cols) != 1 || test == nil || test.Operator == nil || test.Operator.Name != "=" {
			return false
		}
		key := Expr(scan.Cols[0])
		return isUnique(scan, 0) && reads[key] == 1 && slices.Contains(test.Args, key) && !Contains(test, IsVolatile)
	}
	Visitor{Relation: func(r Relation) {
		Sources(r, func(place *Relation) {
			for join, ok := (*place).(*Join); ok && isIdle(join); join, ok = (*place).(*Join) {
				*place = join.Left
			}
		})
	}}.Walk(root)
}
