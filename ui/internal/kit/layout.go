package kit

import (
	"cmp"
	"slices"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/container"
	"fyne.io/fyne/v2/layout"
)

// Pad puts x at the sides of content, and y above and below.
func Pad(x, y float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(layout.NewCustomPaddedLayout(y, y, x, x), content)
}

// Layout makes a container's layout of two functions.
type Layout struct {
	Min     func(objects []fyne.CanvasObject) fyne.Size
	Arrange func(objects []fyne.CanvasObject, size fyne.Size)
}

// MinSize implements [fyne.Layout].
func (l *Layout) MinSize(objects []fyne.CanvasObject) fyne.Size { return l.Min(objects) }

// Layout implements [fyne.Layout].
func (l *Layout) Layout(objects []fyne.CanvasObject, size fyne.Size) { l.Arrange(objects, size) }

// Space returns an empty object of a least size.
func Space(width, height float32) *fyne.Container {
	return Sized(width, height, container.NewWithoutLayout())
}

// Sized gives content this width and height as its least. Zero keeps its own.
func Sized(width, height float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(&Layout{
		Min: func([]fyne.CanvasObject) fyne.Size {
			own := content.MinSize()
			return fyne.NewSize(cmp.Or(width, own.Width), cmp.Or(height, own.Height))
		},
		Arrange: layout.NewStackLayout().Layout,
	}, content)
}

// Scroll lets content scroll up and down.
func Scroll(content fyne.CanvasObject) *container.Scroll { return container.NewVScroll(content) }

// UpTo is as tall as content, but scrolls it beyond height.
func UpTo(height func() float32, content fyne.CanvasObject) *fyne.Container {
	return container.New(&Layout{
		Min: func([]fyne.CanvasObject) fyne.Size {
			own := content.MinSize()
			return fyne.NewSize(own.Width, min(own.Height, height()))
		},
		Arrange: layout.NewStackLayout().Layout,
	}, Scroll(content))
}

type growing struct{ stack }

type stack = fyne.Layout

// Grow marks content to share the room that is left in a [Row] or [Column].
func Grow(content ...fyne.CanvasObject) *fyne.Container {
	return container.New(growing{layout.NewStackLayout()}, content...)
}

func grows(object fyne.CanvasObject) bool {
	c, isContainer := object.(*fyne.Container)
	if isContainer {
		_, isContainer = c.Layout.(growing)
	}
	return isContainer
}

// Row puts objects side by side, centred on one line. If room is short, the
// longest texts are shortened first.
func Row(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&responsive{inner: row{gap}}, objects...)
}

// Column stacks objects at its full width.
func Column(gap float32, objects ...fyne.CanvasObject) *fyne.Container {
	return container.New(&responsive{inner: column{gap}}, objects...)
}

// responsive lays a container out again when one of its objects is shown or
// hidden. Fyne does that only for the container's parent, and it asks for the
// least size before every frame.
type responsive struct {
	inner fyne.Layout
	size  fyne.Size
	shown []fyne.CanvasObject
}

func (r *responsive) MinSize(objects []fyne.CanvasObject) fyne.Size {
	if shown, _ := visible(objects); !r.size.IsZero() && !slices.Equal(shown, r.shown) {
		r.Layout(objects, r.size)
	}
	return r.inner.MinSize(objects)
}

func (r *responsive) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	r.shown, _ = visible(objects)
	r.shown, r.size = slices.Clone(r.shown), size
	r.inner.Layout(objects, size)
}

// Replace gives a container other objects.
func Replace(c *fyne.Container, objects ...fyne.CanvasObject) {
	c.Objects = objects
	c.Refresh()
}

func visible(objects []fyne.CanvasObject) (shown []fyne.CanvasObject, growers float32) {
	hidden := func(object fyne.CanvasObject) bool { return !object.Visible() }
	if shown = objects; slices.ContainsFunc(objects, hidden) {
		shown = slices.DeleteFunc(slices.Clone(objects), hidden)
	}
	for _, object := range shown {
		if grows(object) {
			growers++
		}
	}
	return shown, growers
}

func naturalWidth(object fyne.CanvasObject) float32 {
	if text, ok := object.(*Text); ok {
		return text.NaturalWidth()
	}
	return object.MinSize().Width
}

type row struct{ gap float32 }

func (r row) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	shown, _ := visible(objects)
	for _, object := range shown {
		own := object.MinSize()
		size = fyne.NewSize(size.Width+own.Width, max(size.Height, own.Height))
	}
	return size.AddWidthHeight(r.gap*float32(max(len(shown)-1, 0)), 0)
}

func (r row) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	shown, growers := visible(objects)
	widths := make([]float32, len(shown))
	spare := size.Width - r.gap*float32(len(shown)-1)
	var wanting []int
	for i, object := range shown {
		widths[i] = object.MinSize().Width
		spare -= widths[i]
		if naturalWidth(object) > widths[i] {
			wanting = append(wanting, i)
		}
	}
	slices.SortFunc(wanting, func(a, b int) int { return cmp.Compare(naturalWidth(shown[a]), naturalWidth(shown[b])) })
	for served, i := range wanting {
		extra := max(min(naturalWidth(shown[i])-widths[i], spare/float32(len(wanting)-served)), 0)
		widths[i] += extra
		spare -= extra
	}
	var x float32
	for i, object := range shown {
		if grows(object) {
			widths[i] += max(spare, 0) / growers
		}
		height := object.MinSize().Height
		Place(object, x, (size.Height-height)/2, widths[i], height)
		x += widths[i] + r.gap
	}
}

type column struct{ gap float32 }

func (c column) MinSize(objects []fyne.CanvasObject) (size fyne.Size) {
	shown, _ := visible(objects)
	for _, object := range shown {
		own := object.MinSize()
		size = fyne.NewSize(max(size.Width, own.Width), size.Height+own.Height)
	}
	return size.AddWidthHeight(0, c.gap*float32(max(len(shown)-1, 0)))
}

func (c column) Layout(objects []fyne.CanvasObject, size fyne.Size) {
	shown, growers := visible(objects)
	// Wrapped text knows its height only once it has its width.
	for _, object := range shown {
		object.Resize(fyne.NewSize(size.Width, object.Size().Height))
	}
	spare := max(size.Height-c.MinSize(shown).Height, 0)
	var y float32
	for _, object := range shown {
		height := object.MinSize().Height
		if grows(object) {
			height += spare / growers
		}
		Place(object, 0, y, size.Width, height)
		y += height + c.gap
	}
}

// Columns puts objects side by side at full height, sharing the width by weights.
func Columns(gap float32, weights []float32, objects ...fyne.CanvasObject) *fyne.Container {
	var total float32
	for _, weight := range weights {
		total += weight
	}
	return container.New(&Layout{Min: row{gap}.MinSize, Arrange: func(objects []fyne.CanvasObject, size fyne.Size) {
		var x float32
		for i, object := range objects {
			width := (size.Width - gap*float32(len(objects)-1)) * weights[i] / total
			Place(object, x, 0, width, size.Height)
			x += width + gap
		}
	}}, objects...)
}
