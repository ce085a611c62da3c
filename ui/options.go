package ui

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"fyne.io/fyne/v2"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// optionsSheet edits a copy of the options with which the model is loaded.
type optionsSheet struct {
	view      *modelView
	options   backend.Options
	threads   *kit.Field
	provider  *kit.Area
	libraries *fyne.Container
}

func (m *modelView) showOptions() {
	s := &optionsSheet{view: m, options: m.options, threads: kit.NewField("automatic", func(string) {}), libraries: kit.Column(4)}
	if m.options.Threads > 0 {
		s.threads.Settle(strconv.Itoa(m.options.Threads))
	}
	var lines []string
	for _, key := range slices.Sorted(maps.Keys(m.options.ProviderOptions)) {
		lines = append(lines, key+"="+m.options.ProviderOptions[key])
	}
	s.provider = kit.NewArea("KEY=VALUE, one on each line", strings.Join(lines, "\n"))
	s.showLibraries()

	sheet, notice := kit.NewSheet(m.window.Canvas()), kit.NewNotice()
	sheet.Show("Options for "+m.options.Unit.Label(), fyne.NewSize(600, 340), kit.Scroll(kit.Column(12,
		notice.Container,
		optionRow("Threads", kit.Row(10, kit.Sized(110, kit.ControlHeight, s.threads), kit.NewText("within one op", kit.Small))),
		optionRow("Optimisation", kit.Row(10, s.levelPicker(), kit.NewText("how far the runtime may rewrite the graph", kit.Small))),
		optionRow("Provider options", kit.Sized(0, 76, s.provider)),
		optionRow("Op libraries", s.libraries),
	)),
		kit.Grow(),
		kit.NewButton(kit.Plain, "Cancel", sheet.Close),
		kit.NewButton(kit.Primary, "Apply", func() {
			err := s.read()
			if notice.Set(err); err == nil {
				m.setOptions(s.options)
				sheet.Close()
			}
		}),
	)
}

func optionRow(label string, control fyne.CanvasObject) fyne.CanvasObject {
	return kit.Columns(12, []float32{2, 7}, kit.Column(0, kit.Sized(0, kit.ControlHeight, kit.NewText(label, kit.Quiet))), control)
}

func (s *optionsSheet) levelPicker() (picker *kit.Pressable) {
	current := func() backend.Optimization { return cmp.Or(s.options.Optimize, backend.OptimizeAll) }
	picker = kit.NewPicker(string(current()), func() (items []*fyne.MenuItem) {
		for _, level := range backend.Optimizations() {
			items = append(items, kit.Choice(string(level), level == current(), func() {
				s.options.Optimize = level
				picker.SetText(string(level))
			}))
		}
		return items
	})
	return picker
}

func (s *optionsSheet) showLibraries() {
	set := func(libraries []string) {
		s.options.OpLibraries = libraries
		s.showLibraries()
	}
	libraries := s.options.OpLibraries
	var rows []fyne.CanvasObject
	for i, library := range libraries {
		remove := kit.NewButton(kit.Flat, "Remove", func() { set(slices.Delete(slices.Clone(libraries), i, i+1)) })
		rows = append(rows, kit.Row(8, kit.NewText(library, kit.Number), kit.Grow(), remove))
	}
	add := kit.NewButton(kit.Plain, "Add a library…", func() {
		s.view.window.chooseFile("Custom-op library", nil, func(path string) { set(append(slices.Clone(libraries), path)) })
	})
	kit.Replace(s.libraries, append(rows, kit.Row(10, add, kit.NewText("loading one runs its code", kit.Small)))...)
}

func (s *optionsSheet) read() (err error) {
	if s.options.Threads, err = workbench.ParseThreads(s.threads.Text); err != nil {
		return err
	}
	s.options.ProviderOptions = nil
	for line := range strings.Lines(s.provider.Text) {
		if line = strings.TrimSpace(line); line != "" && err == nil {
			err = workbench.AddProviderOption(&s.options, line)
		}
	}
	return err
}
