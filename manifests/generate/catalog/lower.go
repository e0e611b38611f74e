package main

import (
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// lower rewrites each cel.bind, which Kubernetes lacks, as a map over a list of one.
func lower(e ast.Expr) ast.Expr {
	if e = mapChildren(e, lower); variablesOf(e) == 0 || e.AsCall().FunctionName() != "bind" {
		return e
	}
	factory, args := ast.NewExprFactory(), e.AsCall().Args()
	mapped := method(factory.NewList(0, []ast.Expr{args[1]}, nil), "map", args[0], args[2])
	return call(operators.Index, mapped, factory.NewLiteral(0, types.IntZero))
}
