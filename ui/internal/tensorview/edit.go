package tensorview

import (
	"fmt"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/tensorscope/tensorscope/tensor"
	"github.com/tensorscope/tensorscope/tensorfmt"
)

// Edit changes the elements of a copy of the tensor that was shown.
type Edit func(*tensor.Tensor) error

// maxCopied keeps the clipboard, and the wait for it, within reason.
const maxCopied = 1_000_000

func (p plane) copyText(selection block) (string, error) {
	if count := selection.rows() * selection.columns(); count > maxCopied {
		return "", fmt.Errorf("the selection has %s cells; at most %s can be copied", humanize.Comma(int64(count)), humanize.Comma(maxCopied))
	}
	rows := make([][]string, selection.rows())
	for r := range rows {
		for c := range selection.columns() {
			rows[r] = append(rows[r], p.tensor.Text(p.offset(cell{selection.first.row + r, selection.first.column + c})))
		}
	}
	return tensorfmt.FormatCells(rows), nil
}

// fill sets every selected cell to one value.
func (p plane) fill(selection block, text string) Edit {
	return func(t *tensor.Tensor) error {
		text, err := oneValue(text, t.DType())
		if err != nil {
			return err
		}
		return p.write(t, selection, func(int, int) string { return text })
	}
}

// oneValue reads a decimal comma, since in one cell a comma cannot part two values.
func oneValue(text string, dtype tensor.DType) (string, error) {
	if dtype == tensor.String || !strings.Contains(text, ",") {
		return text, nil
	}
	cells, err := tensorfmt.ParseCells(text+";", dtype)
	return strings.Join(slices.Concat(cells...), ";"), err
}

func fits(text string, dtype tensor.DType) bool {
	text, err := oneValue(text, dtype)
	scalar, _ := tensor.New(dtype, nil)
	return err == nil && scalar.SetText(0, text) == nil
}

// paste puts a table at the selection's first cell. One value fills the selection.
func (p plane) paste(selection block, text string) Edit {
	return func(t *tensor.Tensor) error {
		cells, err := tensorfmt.ParseCells(text, t.DType())
		if err != nil {
			return err
		}
		rows, columns := len(cells), len(cells[0])
		at := func(row, column int) string { return cells[row][column] }
		switch {
		case rows*columns == 1:
			return p.fill(selection, cells[0][0])(t)
		case rows == 1 && p.columns == 1:
			// A vector is shown as a column, but often comes as a row.
			rows, columns, at = columns, 1, func(row, _ int) string { return cells[0][row] }
		}
		first := selection.first
		target := block{first, cell{first.row + rows - 1, first.column + columns - 1}}
		if p.clamp(target.last) != target.last {
			return fmt.Errorf("the %d×%d pasted cells do not fit: from %s there is room for %d×%d",
				rows, columns, p.address(first), p.rows-first.row, p.columns-first.column)
		}
		return p.write(t, target, at)
	}
}

func (p plane) write(t *tensor.Tensor, target block, text func(row, column int) string) error {
	if !slices.Equal(t.Shape(), p.tensor.Shape()) {
		return fmt.Errorf("the input became %v while it was being edited", t.Shape())
	}
	for r := range target.rows() {
		for c := range target.columns() {
			at := cell{target.first.row + r, target.first.column + c}
			if err := t.SetText(p.offset(at), text(r, c)); err != nil {
				return fmt.Errorf("element %s: %w", p.address(at), err)
			}
		}
	}
	return nil
}
