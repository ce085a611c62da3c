package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"github.com/dustin/go-humanize/english"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

func (m *modelView) unitLabel() string {
	label := m.options.Unit.Label()
	if m.options.Threads > 0 {
		label += " · " + english.Plural(m.options.Threads, "thread", "")
	}
	return label
}

func (m *modelView) setOptions(options backend.Options) {
	m.options = options
	m.unit.SetText(m.unitLabel())
}

func (m *modelView) unitMenu() (items []*fyne.MenuItem) {
	units := m.window.units
	if units == nil {
		units = []backend.UnitStatus{{Unit: backend.UnitCPU, Available: true}}
	}
	var unavailable []backend.UnitStatus
	for _, status := range units {
		if !status.Available {
			unavailable = append(unavailable, status)
			continue
		}
		label := status.Unit.Label()
		if status.Unit == backend.UnitGPU || status.Unit == backend.UnitAll {
			label += " (" + strings.Join(append(slices.Clone(status.Providers), "CPU"), ", then ") + ")"
		}
		items = append(items, kit.Choice(label, status.Unit == cmp.Or(m.options.Unit, backend.UnitCPU), func() {
			options := m.options
			if options.Unit != status.Unit {
				// They were meant for another provider.
				options.ProviderOptions = nil
			}
			options.Unit = status.Unit
			m.setOptions(options)
		}))
	}
	items = append(items, fyne.NewMenuItemSeparator())
	if len(unavailable) > 0 {
		items = append(items, fyne.NewMenuItem(fmt.Sprintf("Why %d others are unavailable…", len(unavailable)), func() { m.showUnavailable(unavailable) }))
	} else if m.window.units == nil {
		items = append(items, &fyne.MenuItem{Label: "Other units appear once the runtime has tried them", Disabled: true})
	}
	return append(items, fyne.NewMenuItem("Options…", m.showOptions), fyne.NewMenuItem("Runtimes…", m.window.showRuntimes))
}

func (m *modelView) showUnavailable(units []backend.UnitStatus) {
	var fields []backend.Field
	var report strings.Builder
	for _, status := range units {
		fields = append(fields, backend.Field{Key: status.Unit.Label(), Value: kit.Sentence(status.Reason)})
		fmt.Fprintf(&report, "%s: %s\n", status.Unit, status.Reason)
	}
	sheet := kit.NewSheet(m.window.Canvas())
	sheet.Show("Unavailable units", fyne.NewSize(720, 520), kit.Scroll(kit.Column(10, fieldRows(fields)...)),
		kit.NewButton(kit.Plain, "Copy", func() { m.window.app.Clipboard().SetContent(report.String()) }),
		kit.Grow(),
		kit.NewButton(kit.Primary, "Close", sheet.Close),
	)
}
