package main

import (
	"fmt"
	"io/fs"
	"regexp"
	"strings"

	"github.com/google/cel-go/common"
	"github.com/google/cel-go/common/ast"
	"github.com/google/cel-go/parser"
)

// A definition is one named value in a .cel file. It runs from "name :=" or "name(a, b) :=" at
// the start of a line to the next definition. "export" before it puts it into the catalog.
type definition struct {
	file       string
	exported   bool
	parameters []string
	body       ast.Expr
}

type definitions map[string]definition

func readDefinitions(sources fs.FS, file string) (definitions, error) {
	data, err := fs.ReadFile(sources, file)
	if err != nil {
		return nil, err
	}
	text, all := string(data), definitions{}
	heads := regexp.MustCompile(`(?m)^(export )?(\w+)(?:\(([\w, ]+)\))? :=`).FindAllStringIndex(text, -1)
	if len(heads) == 0 || regexp.MustCompile(`(?m)^\s*[^/\s]`).MatchString(text[:heads[0][0]]) {
		return nil, fmt.Errorf("%s: after its comments, it must start with a definition, such as name := value", file)
	}
	for i, head := range heads {
		end := len(text)
		if i+1 < len(heads) {
			end = heads[i+1][0]
		}
		signature, exported := strings.CutPrefix(text[head[0]:head[1]], "export ")
		names := regexp.MustCompile(`\w+`).FindAllString(signature, -1)
		// Blanks in place of all that is before it give an error its line and column in the file.
		body, err := parse(file, regexp.MustCompile(`.`).ReplaceAllString(text[:head[1]], " ")+text[head[1]:end])
		if err != nil {
			return nil, err
		}
		if err := all.add(names[0], definition{file, exported, names[1:], body}); err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (all definitions) add(name string, d definition) error {
	if earlier, taken := all[name]; taken {
		return fmt.Errorf("%s: %s is defined already, in %s", d.file, name, earlier.file)
	}
	all[name] = d
	return nil
}

// parse expands no macros, so that filter, has and cel.bind are calls like any other.
func parse(file, text string) (ast.Expr, error) {
	p, err := parser.NewParser(parser.EnableOptionalSyntax(true))
	if err != nil {
		return nil, err
	}
	parsed, problems := p.Parse(common.NewStringSource(text, file))
	if len(problems.GetErrors()) > 0 {
		return nil, fmt.Errorf("%s", problems.ToDisplayString())
	}
	return parsed.Expr(), nil
}
