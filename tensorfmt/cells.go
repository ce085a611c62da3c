package tensorfmt

import (
	"encoding/csv"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/width"

	"github.com/tensorscope/tensorscope/tensor"
)

const byteOrderMark = "\uFEFF"

var (
	oneComma         = regexp.MustCompile(`^[-+−]?\d+,\d+([eE][-+]?\d+)?$`)
	likeThousands    = regexp.MustCompile(`^[-+−]?[1-9]\d{0,2},\d{3}$`)
	spacedDecimals   = regexp.MustCompile(`\d,\d+ +[-+−]?\d`)
	missingValue     = regexp.MustCompile(`(?i)\b(n/a|na|null|none)\b|#\w+[!?]`)
	errNoValuesGiven = errors.New("the text holds no values")
)

// ParseCells splits text into rows of equal length, as a spreadsheet or a person
// wrote them. Numbers may be parted by tabs, semicolons, commas or spaces, and
// have decimal commas unless commas part them; a heading and empty rows and
// columns are dropped. Strings are parted by tabs only. A list of rank 1 or 2 in brackets
// works too. Text that can be read in two ways is an error.
func ParseCells(text string, dtype tensor.DType) ([][]string, error) {
	if trimmed := strings.TrimSpace(text); strings.HasPrefix(trimmed, "[") && dtype != tensor.String {
		return cellsOfLiteral(trimmed)
	}
	if commaPairs(text, dtype) > 0 {
		return nil, ambiguousComma(text)
	}
	return splitCells(text, dtype)
}

// commaPairs counts the lines of text if each is like "1,5", which may be one
// float or two. Otherwise it returns 0.
func commaPairs(text string, dtype tensor.DType) int {
	lines := strings.Fields(text)
	if !dtype.IsFloat() || strings.ContainsAny(strings.TrimSpace(text), "\t ") {
		return 0
	}
	if slices.ContainsFunc(lines, func(line string) bool { return !oneComma.MatchString(line) }) {
		return 0
	}
	return len(lines)
}

func ambiguousComma(text string) error {
	return fmt.Errorf("%q could be one number with a decimal comma, or two numbers; write a point, or a space after the comma", strings.Fields(text)[0])
}

func cellsOfLiteral(text string) ([][]string, error) {
	l, err := parseLiteral(text)
	if err != nil {
		return nil, err
	}
	t, err := l.asTensor(tensor.Type{DType: tensor.String})
	if err != nil {
		return nil, err
	}
	if t.Len() == 0 {
		return nil, errNoValuesGiven
	}
	texts, _ := tensor.View[string](t)
	return slices.Collect(slices.Chunk(texts, t.Shape()[len(t.Shape())-1])), nil
}

func splitCells(text string, dtype tensor.DType) (rows [][]string, err error) {
	text = strings.TrimPrefix(text, byteOrderMark)
	if dtype == tensor.String {
		rows, err = splitStrings(text)
	} else {
		rows, err = splitNumbers(text)
	}
	if err != nil {
		return nil, err
	}
	if len(rows) == 0 {
		return nil, errNoValuesGiven
	}
	for i, row := range rows {
		if len(row) != len(rows[0]) {
			return nil, fmt.Errorf("row %d has %d values, but the first, which starts with %.30q, has %d", i+1, len(row), rows[0][0], len(rows[0]))
		}
	}
	return rows, nil
}

func splitStrings(text string) ([][]string, error) {
	var single string
	if json.Unmarshal([]byte(text), &single) == nil && strings.HasPrefix(text, `"`) || text == "" {
		return [][]string{{single}}, nil
	}
	return readRecords(text, '\t')
}

func readRecords(text string, separator rune) ([][]string, error) {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.FieldsPerRecord, reader.LazyQuotes = separator, -1, true
	return reader.ReadAll()
}

func splitNumbers(text string) (rows [][]string, err error) {
	text = dropHeading(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(width.Fold.String(text)))
	// A tab that only pads the text, or follows a comma, parts nothing.
	bare := strings.NewReplacer(",\t", ",", ";\t", ";").Replace(strings.TrimSpace(text))
	switch {
	case strings.Contains(bare, "\t"):
		rows, err = readRecords(text, '\t')
	case strings.Contains(bare, ";"):
		rows, err = readRecords(text, ';')
	case strings.Contains(bare, ",") && !spacedDecimals.MatchString(bare):
		rows, err = readRecords(text, ',')
	default:
		for line := range strings.Lines(text) {
			rows = append(rows, strings.Fields(line))
		}
	}
	if err != nil {
		return nil, err
	}
	if rows, err = dropEmpty(rows); err != nil {
		return nil, err
	}
	return rows, useDecimalPoints(rows)
}

// dropHeading removes the lines above a table that hold no value, such as a title
// and the names of the columns. Above a single column they stay, and are
// reported: a word there could as well be a damaged value.
func dropHeading(text string) string {
	probe, _ := tensor.New(tensor.Complex128, nil)
	isValue := func(field string) bool {
		return probe.SetText(0, field) == nil || strings.EqualFold(field, "true") || strings.EqualFold(field, "false")
	}
	rest := text
	for line := range strings.Lines(text) {
		fields := strings.FieldsFunc(line, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(`,;"`, r) })
		if len(fields) > 1 && isValue(fields[0]) {
			return rest
		}
		if slices.ContainsFunc(fields, isValue) || missingValue.MatchString(line) {
			break
		}
		rest = rest[len(line):]
	}
	return text
}

// dropEmpty trims the cells, and drops rows and columns that hold nothing.
func dropEmpty(rows [][]string) ([][]string, error) {
	used := map[int]bool{}
	var kept [][]string
	for _, row := range rows {
		for column := range row {
			if row[column] = strings.TrimSpace(row[column]); row[column] != "" {
				used[column] = true
			}
		}
	}
	for i, row := range rows {
		for len(row) > 0 && row[len(row)-1] == "" {
			row = row[:len(row)-1]
		}
		var cells []string
		for column, cell := range row {
			if cell != "" {
				cells = append(cells, cell)
			} else if used[column] {
				return nil, fmt.Errorf("row %d has no value in column %d", i+1, column+1)
			}
		}
		if cells != nil {
			kept = append(kept, cells)
		}
	}
	return kept, nil
}

// useDecimalPoints rewrites decimal commas, unless they could mark thousands.
func useDecimalPoints(rows [][]string) error {
	var doubtful string
	var decimalComma, decimalPoint bool
	for _, row := range rows {
		for i, cell := range row {
			switch {
			case likeThousands.MatchString(cell):
				doubtful = cell
			case oneComma.MatchString(cell):
				decimalComma = true
			default:
				decimalPoint = decimalPoint || strings.Contains(cell, ".")
				continue
			}
			row[i] = strings.Replace(cell, ",", ".", 1)
		}
	}
	if doubtful != "" && (!decimalComma || decimalPoint) {
		return fmt.Errorf("the comma in %q could mark decimals or thousands; write a point for decimals, and nothing for thousands", doubtful)
	}
	return nil
}

// FormatCells writes rows as spreadsheets take them from the clipboard.
func FormatCells(rows [][]string) string {
	var text strings.Builder
	writer := csv.NewWriter(&text)
	writer.Comma = '\t'
	for _, row := range rows {
		if len(row) == 1 && row[0] == "" {
			// Unquoted it would be a blank line, which readers skip.
			text.WriteString("\"\"\n")
		} else {
			_ = writer.WriteAll([][]string{row}) // a Builder cannot fail
		}
	}
	return strings.TrimSuffix(text.String(), "\n")
}
