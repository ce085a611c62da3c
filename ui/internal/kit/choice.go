package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
)

// NewPicker returns a button that opens a menu, which items builds each time.
func NewPicker(text string, items func() []*fyne.MenuItem) *Pressable {
	picker := newButton(Plain, nil, text, theme.MenuDropDownIcon(), nil)
	picker.OnTapped = func() {
		const margin = 8
		c := CanvasOf(picker)
		menu := widget.NewPopUpMenu(fyne.NewMenu("", items()...), c)
		at := fyne.CurrentApp().Driver().AbsolutePositionForObject(picker).AddXY(0, picker.Size().Height+4)
		at.X = min(at.X, c.Size().Width-menu.MinSize().Width-margin)
		menu.ShowAtPosition(at)
	}
	return picker
}

// Choice returns a menu item with a tick if it is the current one.
func Choice(label string, current bool, choose func()) *fyne.MenuItem {
	return &fyne.MenuItem{Label: label, Checked: current, Action: choose}
}

// Tabs is a row of titles, of which one is underlined.
type Tabs struct {
	*fyne.Container
	buttons []*Pressable
}

// NewTabs calls choose with the number of the title that is pressed.
func NewTabs(choose func(int), titles ...string) Tabs {
	tabs := Tabs{Container: Row(4)}
	for i, title := range titles {
		button := NewButton(tab, title, func() { choose(i) })
		tabs.buttons = append(tabs.buttons, button)
		tabs.Add(button)
	}
	return tabs
}

// Select underlines one title.
func (t Tabs) Select(chosen int) {
	for i, button := range t.buttons {
		button.SetSelected(i == chosen)
	}
}

// Offer shows or hides one title.
func (t Tabs) Offer(i int, offered bool) { SetVisible(t.buttons[i], offered) }
