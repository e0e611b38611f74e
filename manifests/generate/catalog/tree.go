package main

import (
	"github.com/google/cel-go/common/ast"
)

// The trees that are built here are only printed, so their nodes need no IDs.

func identifier(name string) ast.Expr { return ast.NewExprFactory().NewIdent(0, name) }

func call(function string, args ...ast.Expr) ast.Expr {
	return ast.NewExprFactory().NewCall(0, function, args...)
}

func method(target ast.Expr, function string, args ...ast.Expr) ast.Expr {
	return ast.NewExprFactory().NewMemberCall(0, function, target, args...)
}

func mapEach(list []ast.Expr, change func(ast.Expr) ast.Expr) (changed []ast.Expr) {
	for _, e := range list {
		changed = append(changed, change(e))
	}
	return changed
}

// mapChildren returns a copy of a node with each of its children changed.
func mapChildren(e ast.Expr, change func(ast.Expr) ast.Expr) ast.Expr {
	factory := ast.NewExprFactory()
	switch e.Kind() {
	case ast.SelectKind:
		return factory.NewSelect(0, change(e.AsSelect().Operand()), e.AsSelect().FieldName())
	case ast.ListKind:
		return factory.NewList(0, mapEach(e.AsList().Elements(), change), e.AsList().OptionalIndices())
	case ast.MapKind:
		var entries []ast.EntryExpr
		for _, entry := range e.AsMap().Entries() {
			pair := entry.AsMapEntry()
			entries = append(entries, factory.NewMapEntry(0, change(pair.Key()), change(pair.Value()), pair.IsOptional()))
		}
		return factory.NewMap(0, entries)
	case ast.CallKind:
		c := e.AsCall()
		if c.IsMemberFunction() {
			return method(change(c.Target()), c.FunctionName(), mapEach(c.Args(), change)...)
		}
		return call(c.FunctionName(), mapEach(c.Args(), change)...)
	default:
		return e
	}
}

// identifiersIn adds the name of every identifier to a set.
func identifiersIn(e ast.Expr, names map[string]bool) map[string]bool {
	ast.PostOrderVisit(e, ast.NewExprVisitor(func(e ast.Expr) {
		if e.Kind() == ast.IdentKind {
			names[e.AsIdent()] = true
		}
	}))
	return names
}

// variablesOf returns how many of a node's first arguments are variables that it binds.
func variablesOf(e ast.Expr) int {
	if e.Kind() != ast.CallKind || !e.AsCall().IsMemberFunction() {
		return 0
	}
	switch e.AsCall().FunctionName() {
	case "bind", "optMap", "map", "filter":
		return 1
	case "all", "exists":
		return len(e.AsCall().Args()) - 1
	case "transformList", "transformMap", "transformMapEntry":
		return 2
	default:
		return 0
	}
}
