package kit

import (
	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
)

// reveal scrolls target into view, which Fyne does not do for the keyboard's focus.
func reveal(target fyne.CanvasObject) {
	if c := CanvasOf(target); c != nil {
		revealIn(c.Content(), target)
	}
}

// revealIn returns how far below the top of object the target lies.
func revealIn(object, target fyne.CanvasObject) (top float32, found bool) {
	const margin = 12
	var children []fyne.CanvasObject
	switch o := object.(type) {
	case *fyne.Container:
		children = o.Objects
	case *Panel:
		children = append(children, o.content)
	case *Pressable:
		children = append(children, o.content)
	case *container.Scroll:
		if top, found = revealIn(o.Content, target); found {
			lowest := top + target.Size().Height + margin - o.Size().Height
			o.ScrollToOffset(fyne.NewPos(0, max(min(max(o.Offset.Y, lowest), top-margin), 0)))
		}
		return top - o.Offset.Y, found
	}
	for _, child := range children {
		if top, found = revealIn(child, target); found {
			return top + child.Position().Y, true
		}
	}
	return 0, object == target
}
