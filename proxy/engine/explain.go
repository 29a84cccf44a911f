package engine

import (
	"context"
	"time"

	"portico/catalog"
	"portico/rewrite/plan"
)

// PlanNode is a step of the logical plan, for EXPLAIN.
type PlanNode struct {
	Kind     string // "Dataset Scan", "Join", "Aggregate", ...
	Relation string // a logical name, or empty
	// Details are further lines, such as {"Join Type", "Left"}, and for a luminary {"Warehouse SQL", ...}.
	Details  [][2]string
	Children []*PlanNode
}

// Explain describes p without running it. It shows the plan from before the secure pass, so no policy is in it.
func (e *Engine) Explain(ctx context.Context, c *Caller, p *Prepared, args []any) (*PlanNode, error) {
	p, err := e.Refresh(c, p)
	if err != nil {
		return nil, err
	}
	env, _, err := e.bindEnv(c, p.compiled.scope)
	if err != nil {
		return nil, err
	}
	logical, err := p.compiled.source(env)
	if err != nil {
		return nil, err
	}
	plan.Prune(logical.Root)
	root := explain(logical.Root)
	if !env.View.HasRole(catalog.Luminary) || !p.UsesWarehouse() {
		return root, nil
	}
	r := e.newRun(ctx, c, p, args)
	r.plan = p.compiled
	if err := r.adapt(time.Now().Add(-shapeLifetime)); err != nil {
		return nil, r.forClient(err)
	}
	request, err := r.request()
	if err != nil {
		return nil, err
	}
	root.Details = append(root.Details, [2]string{"Warehouse SQL", request.SQL})
	return root, nil
}

func explain(r plan.Relation) *PlanNode {
	node := &PlanNode{}
	switch r := r.(type) {
	case *plan.Scan:
		node.Kind, node.Relation = "Dataset Scan", r.Dataset.Name
	case *plan.Reveal:
		node.Kind, node.Relation = "Model Scan", r.Of.Name
	case *plan.Select:
		node.Kind = "Select"
		for _, cte := range r.With {
			node.Children = append(node.Children, &PlanNode{Kind: "CTE", Children: []*PlanNode{explain(cte.Query)}})
		}
	case *plan.Aggregate:
		node.Kind = "Aggregate"
	case *plan.Join:
		node.Kind, node.Details = "Join", [][2]string{{"Join Type", string(r.Kind)}}
	case *plan.SetOp:
		node.Kind, node.Details, node.Children = "SetOp", [][2]string{{"Command", r.Kind}}, []*PlanNode{explain(r.Left), explain(r.Right)}
	case *plan.Values:
		node.Kind = "Values Scan"
	case *plan.Functions:
		node.Kind = "Function Scan"
	case *plan.CTEScan:
		node.Kind = "CTE Scan"
	}
	plan.Sources(r, func(source *plan.Relation) { node.Children = append(node.Children, explain(*source)) })
	var subqueries func(*plan.Expr)
	subqueries = func(place *plan.Expr) {
		if subquery, ok := (*place).(*plan.Subquery); ok {
			node.Children = append(node.Children, &PlanNode{Kind: "SubPlan", Children: []*PlanNode{explain(subquery.Query)}})
		}
		plan.Operands(*place, subqueries)
	}
	plan.Expressions(r, subqueries)
	return node
}
