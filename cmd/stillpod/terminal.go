package main

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// printable keeps text from a file, or a library's quotation of it, from driving the terminal.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if r == '\n' || r == '\t' || unicode.IsPrint(r) {
			return r
		}
		return utf8.RuneError
	}, s)
}
