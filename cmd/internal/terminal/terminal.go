// Package terminal prints results for people and for programs. Text from a pod stays text in both.
package terminal

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/stillpod/stillpod/validation/policy"
)

// Printable keeps text from a file, or a library's quotation of it, on one line and from
// driving the terminal.
func Printable(s string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return ' '
		case unicode.IsPrint(r):
			return r
		default:
			return utf8.RuneError
		}
	}, s)
}

// IsTerminal reports whether a person is likely to be reading w.
func IsTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A Page collects lines for a person to read.
type Page struct {
	strings.Builder
	colour bool
}

func newPage(to io.Writer) *Page {
	return &Page{colour: IsTerminal(to) && os.Getenv("NO_COLOR") == ""}
}

// Line writes a lead word, in the colour of an action, and then the rest.
func (p *Page) Line(action policy.Action, lead, rest string) {
	colours := map[policy.Action]string{policy.Deny: "31", policy.Warn: "33", policy.Exempt: "32"}
	if code := colours[action]; p.colour && code != "" {
		lead = "\x1b[" + code + "m" + lead + "\x1b[0m"
	}
	p.WriteString(lead + Printable(rest) + "\n")
}

// Plain writes a line with no lead.
func (p *Page) Plain(text string) { p.Line("", "", text) }

// Format is the value of -o.
type Format string

// Register adds the flag to a command. Any format beyond text and json is the command's to print.
func (o *Format) Register(cmd *cobra.Command, more ...string) {
	*o = "text"
	choices := append([]string{"text", "json"}, more...)
	cmd.Flags().VarP(OneOf((*string)(o), "format", choices...), "output", "o", "one of "+strings.Join(choices, ", "))
}

// A Choice is the value of a flag that takes one of a few words.
type Choice struct {
	chosen  *string
	what    string
	choices []string
}

// OneOf returns a Choice. what names the kind of word, such as format.
func OneOf(chosen *string, what string, choices ...string) Choice {
	return Choice{chosen, what, choices}
}

func (c Choice) String() string { return *c.chosen }
func (c Choice) Type() string   { return c.what }

func (c Choice) Set(word string) error {
	if !slices.Contains(c.choices, word) {
		return errors.New("unknown " + c.what + "; choose from " + strings.TrimSuffix(strings.Join(c.choices, ", "), ", "))
	}
	*c.chosen = word
	return nil
}

// Write prints a result as JSON, or as the page that render makes of it.
func Write[T any](to io.Writer, format Format, result T, render func(*Page, T)) error {
	if format == "json" {
		encoded, err := json.MarshalIndent(result, "", "  ")
		if err == nil {
			_, err = to.Write(append(EscapeJSON(encoded), '\n'))
		}
		return err
	}
	p := newPage(to)
	render(p, result)
	_, err := io.WriteString(to, p.String())
	return err
}

// EscapeJSON covers what JSON allows raw but a terminal acts on, such as U+009B and U+202E.
func EscapeJSON(encoded []byte) []byte {
	if !slices.ContainsFunc(encoded, func(b byte) bool { return b > '~' }) {
		return encoded
	}
	var escaped []byte
	for _, r := range string(encoded) {
		if r == '\n' || unicode.IsPrint(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	return escaped
}
