package cli

import (
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
	"text/tabwriter"
	"unicode"

	"golang.org/x/term"
)

// plain escapes what a terminal would act on, so that names from a model stay text.
func plain(text string) string {
	var escaped strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r) {
			escaped.WriteString(strings.Trim(strconv.QuoteRuneToASCII(r), "'"))
		} else {
			escaped.WriteRune(r)
		}
	}
	return escaped.String()
}

// plainLines is plain, but keeps line breaks.
func plainLines(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lines[i] = plain(line)
	}
	return strings.Join(lines, "\n")
}

// page is text with aligned columns. Every cell goes through plain.
type page struct {
	columns *tabwriter.Writer
}

func (p *Program) newPage() page { return page{tabwriter.NewWriter(p.Stdout, 0, 0, 2, ' ', 0)} }

// row writes one line. An error shows in flush.
func (p page) row(cells ...string) {
	escaped := make([]string, len(cells))
	for i, cell := range cells {
		escaped[i] = plain(cell)
	}
	fmt.Fprintln(p.columns, strings.TrimRight(strings.Join(escaped, "\t"), "\t"))
}

func (p page) heading(title string) {
	p.row()
	p.row(title)
}

func (p page) flush() error { return p.columns.Flush() }

// note tells the user something on stderr.
func (p *Program) note(format string, args ...any) {
	fmt.Fprintln(p.Stderr, plain(fmt.Sprintf(format, args...)))
}

func isTerminal(w io.Writer) bool {
	file, ok := w.(*os.File)
	return ok && term.IsTerminal(int(file.Fd()))
}

func shorten(text string, most int) string {
	if runes := []rune(text); len(runes) > most {
		return string(runes[:most-1]) + "…"
	}
	return text
}
