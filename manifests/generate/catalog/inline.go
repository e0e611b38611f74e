package main

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/google/cel-go/common/ast"
)

// inline returns the named definition with every one that it uses written out in place.
func (all definitions) inline(name string) (ast.Expr, error) {
	in := inliner{definitions: all}
	return in.use(name, nil, nil), in.err
}

type inliner struct {
	definitions
	err error
}

// A scope is what the names in one definition's body stand for, at one place in it.
type scope struct {
	values     map[string]ast.Expr
	parameters []string
	// taken holds the names in the arguments, which a variable of the body must not capture.
	taken map[string]bool
	// within lists the definitions that lead here.
	within []string
}

func (in *inliner) use(name string, args []ast.Expr, within []string) ast.Expr {
	d := in.definitions[name]
	if len(args) != len(d.parameters) || slices.Contains(within, name) {
		in.err = errors.Join(in.err, fmt.Errorf("%s: %s is used within itself, or without its %d arguments, by %v", d.file, name, len(d.parameters), within))
		return identifier(name)
	}
	s := scope{map[string]ast.Expr{}, d.parameters, map[string]bool{}, append(slices.Clone(within), name)}
	for i, parameter := range d.parameters {
		s.values[parameter] = args[i]
		identifiersIn(args[i], s.taken)
	}
	return in.expand(d.body, s)
}

func (in *inliner) expand(e ast.Expr, s scope) ast.Expr {
	here := func(e ast.Expr) ast.Expr { return in.expand(e, s) }
	name, args := nameOf(e)
	if value, bound := s.values[name]; bound && e.Kind() == ast.IdentKind {
		return value
	} else if _, defined := in.definitions[name]; defined {
		return in.use(name, mapEach(args, here), s.within)
	} else if variablesOf(e) == 0 {
		return mapChildren(e, here)
	}

	c, inner := e.AsCall(), s
	inner.values = maps.Clone(s.values)
	for _, variable := range c.Args()[:variablesOf(e)] {
		// A parameter in a variable's place lets the caller name the variable, and use it in other arguments.
		if name := variable.AsIdent(); !slices.Contains(s.parameters, name) {
			free := name
			for i := 2; s.taken[free]; i++ {
				free = fmt.Sprint(name, i)
			}
			inner.values[name] = identifier(free)
		}
	}
	args = mapEach(c.Args(), func(e ast.Expr) ast.Expr { return in.expand(e, inner) })
	if c.FunctionName() == "bind" {
		args[1] = here(c.Args()[1])
	}
	return method(here(c.Target()), c.FunctionName(), args...)
}

// nameOf returns the name by which a node could use a definition: a, a.b or a(args).
func nameOf(e ast.Expr) (name string, args []ast.Expr) {
	switch {
	case e.Kind() == ast.SelectKind:
		return e.AsSelect().Operand().AsIdent() + "." + e.AsSelect().FieldName(), nil
	case e.Kind() == ast.CallKind && !e.AsCall().IsMemberFunction():
		return e.AsCall().FunctionName(), e.AsCall().Args()
	default:
		return e.AsIdent(), nil
	}
}
