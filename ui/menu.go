package ui

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/driver/desktop"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// addMenus also gives the window its shortcuts: only those of the main menu work
// while a field has the keyboard.
func (w *window) addMenus() {
	item := func(label string, key fyne.KeyName, action func()) *fyne.MenuItem {
		entry := fyne.NewMenuItem(label, func() {
			if w.Canvas().Overlays().Top() == nil {
				action()
			}
		})
		if key != "" {
			entry.Shortcut = &desktop.CustomShortcut{KeyName: key, Modifier: fyne.KeyModifierShortcutDefault}
		}
		return entry
	}
	menus := []*fyne.Menu{fyne.NewMenu("File",
		item("Open…", fyne.KeyO, w.chooseModel),
		w.recentMenu(),
		fyne.NewMenuItemSeparator(),
		item("Runtimes…", "", w.showRuntimes),
		fyne.NewMenuItemSeparator(),
		item("Close Window", fyne.KeyW, w.Close),
	)}
	if m := w.model; m != nil {
		menus = append(menus,
			fyne.NewMenu("Inputs",
				item("Load from File…", fyne.KeyL, m.inputs.chooseForSelected),
				item("Edit Cells", fyne.KeyE, m.editCells),
				fyne.NewMenuItemSeparator(),
				item("Undo", "", m.undo),
				item("Redo", "", m.redo),
			),
			fyne.NewMenu("Model",
				item("Run", fyne.KeyR, m.run),
				item("Cancel", fyne.KeyPeriod, m.cancelRun),
				item("Options…", "", m.showOptions),
			),
			fyne.NewMenu("View",
				item("Overview", fyne.Key1, func() { m.showTab(tabOverview) }),
				item("Run", fyne.Key2, func() { m.showTab(tabRun) }),
			),
		)
		// A field that has the keyboard keeps these for its own text.
		w.Canvas().AddShortcut(&fyne.ShortcutUndo{}, func(fyne.Shortcut) { m.undo() })
		for _, redo := range []fyne.Shortcut{
			&fyne.ShortcutRedo{},
			&desktop.CustomShortcut{KeyName: fyne.KeyZ, Modifier: fyne.KeyModifierShortcutDefault | fyne.KeyModifierShift},
		} {
			w.Canvas().AddShortcut(redo, func(fyne.Shortcut) { m.redo() })
		}
	}
	w.SetMainMenu(fyne.NewMainMenu(menus...))
}

func (w *window) recentMenu() *fyne.MenuItem {
	paths, _ := workbench.Recent() // the welcome page reports an unreadable list
	recent := &fyne.MenuItem{Label: "Open Recent", Disabled: len(paths) == 0}
	if len(paths) > 0 {
		recent.ChildMenu = fyne.NewMenu("")
	}
	for _, path := range paths {
		recent.ChildMenu.Items = append(recent.ChildMenu.Items, fyne.NewMenuItem(kit.Body.Fit(kit.OneLine(path), 480), func() { w.open(path) }))
	}
	return recent
}
