package main

import (
	"encoding/json"
	"errors"
	"io"
	"os"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/stillpod/stillpod/validation/policy"
)

// printable keeps text from a file, or a library's quotation of it, on one line and from
// driving the terminal.
func printable(s string) string {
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

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

// A page collects lines for a person to read.
type page struct {
	strings.Builder
	colour bool
}

func newPage(to io.Writer) *page {
	return &page{colour: isTerminal(to) && os.Getenv("NO_COLOR") == ""}
}

// line writes a lead word, in the colour of an action, and then the rest.
func (p *page) line(action policy.Action, lead, rest string) {
	colours := map[policy.Action]string{policy.Deny: "31", policy.Warn: "33", policy.Exempt: "32"}
	if code := colours[action]; p.colour && code != "" {
		lead = "\x1b[" + code + "m" + lead + "\x1b[0m"
	}
	p.WriteString(lead + printable(rest) + "\n")
}

func (p *page) plain(text string) { p.line("", "", text) }

// outputFlag is -o.
type outputFlag string

func (o *outputFlag) register(cmd *cobra.Command) {
	*o = "text"
	cmd.Flags().VarP(o, "output", "o", "text or json")
}

func (o *outputFlag) String() string { return string(*o) }
func (o *outputFlag) Type() string   { return "format" }

func (o *outputFlag) Set(format string) error {
	if format != "text" && format != "json" {
		return errors.New("choose from text, json")
	}
	*o = outputFlag(format)
	return nil
}

// write prints a result as JSON, or as the page that render makes of it.
func write[T any](to io.Writer, format outputFlag, result T, render func(*page, T)) error {
	if format == "json" {
		encoder := json.NewEncoder(to)
		encoder.SetIndent("", "  ")
		return encoder.Encode(result)
	}
	p := newPage(to)
	render(p, result)
	_, err := io.WriteString(to, p.String())
	return err
}
