package main

import (
	"slices"

	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/common/operators"
	"github.com/google/cel-go/common/types"
)

// always is the variable that longLoop needs.
const always = "always"

// lower rewrites an expression into what an API server accepts, and evaluates in linear time.
func lower(e ast.Expr) ast.Expr {
	if variablesOf(e) == 0 {
		return mapChildren(e, lower)
	}
	if e = lowerWithin(e); identifiersIn(e, map[string]bool{})[always] {
		return bind(identifier(always), method(identifier("optional"), "none"), e)
	}
	return e
}

func lowerWithin(e ast.Expr) ast.Expr {
	e = mapChildren(e, lowerWithin)
	switch c := e.AsCall(); {
	case variablesOf(e) == 0:
		return e
	case c.FunctionName() == "bind":
		return bind(c.Args()[0], c.Args()[1], c.Args()[2])
	case c.FunctionName() == "optMap", c.Target().Kind() == ast.ListKind: // These take only a few turns.
		return e
	default:
		return longLoop(c, variablesOf(e))
	}
}

// bind stands in for cel.bind, which Kubernetes lacks: it maps a list of one.
func bind(variable, value, body ast.Expr) ast.Expr {
	factory := ast.NewExprFactory()
	mapped := method(factory.NewList(0, []ast.Expr{value}, nil), "map", variable, body)
	return call(operators.Index, mapped, factory.NewLiteral(0, types.IntZero))
}

// longLoop opens a loop's test with always.orValue(true), and gives it that test if it has none.
//
// Up to Kubernetes 1.37, cel-go's cost tracker keeps a value from every turn of a loop and searches
// them all on each turn, so 50,000 entries hold the API server up for half a minute. It never takes
// the receiver of orValue off that stack, and on meeting it again drops all that came since.
func longLoop(loop ast.CallExpr, variables int) ast.Expr {
	opening := method(identifier(always), "orValue", ast.NewExprFactory().NewLiteral(0, types.True))
	args := slices.Clone(loop.Args())
	if len(args) == variables+2 || slices.Contains([]string{"filter", "all", "exists"}, loop.FunctionName()) {
		args[variables] = call(operators.LogicalAnd, opening, args[variables])
	} else {
		args = slices.Insert(args, variables, opening)
	}
	return method(loop.Target(), loop.FunctionName(), args...)
}
