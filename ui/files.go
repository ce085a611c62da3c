package ui

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/theme"
	"fyne.io/fyne/v2/widget"
	"github.com/dustin/go-humanize"

	"github.com/tensorscope/tensorscope/internal/workbench"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
	"github.com/tensorscope/tensorscope/ui/internal/task"
)

// fileSheet picks a file to read. Fyne's own dialog takes no typed or pasted
// path, which is how people reach a model deep in a cache, and reads folders on
// the window's goroutine.
type fileSheet struct {
	window     *window
	sheet      *kit.Sheet
	extensions []string
	use        func(path string)

	folder  string
	entries []fileEntry
	path    *kit.Field
	list    *widget.List
	empty   *kit.Text
	notice  *kit.Notice
	reading task.Latest
}

type fileEntry struct {
	name   string
	folder bool
	size   int64
}

func (w *window) chooseModel() { w.chooseFile("Open a model", workbench.ModelExtensions(), w.open) }

// chooseFile lists the files with these extensions, or all for nil. It starts
// where a file was last chosen, or else beside the model.
func (w *window) chooseFile(title string, extensions []string, use func(path string)) {
	s := &fileSheet{
		window: w, sheet: kit.NewSheet(w.Canvas()), extensions: extensions, use: use,
		notice: kit.NewNotice(), empty: kit.NewText("", kit.Quiet.Aligned(fyne.TextAlignCenter)),
	}
	s.path = kit.NewField("Type or paste a path", func(string) {})
	s.path.OnDone = func(key fyne.KeyName) {
		if key != fyne.KeyEscape {
			s.visit(s.path.Text)
		}
	}
	s.list = widget.NewList(func() int { return len(s.entries) }, newFileRow, func(i int, row fyne.CanvasObject) {
		if row, ok := row.(*fileRow); ok {
			row.show(s.entries[i])
		}
	})
	s.list.HideSeparators = true
	s.list.OnSelected = func(i int) {
		s.list.UnselectAll()
		s.visit(filepath.Join(s.folder, s.entries[i].name))
	}
	s.sheet.OnClosed = s.reading.Cancel
	s.sheet.Show(title, fyne.NewSize(720, 520), kit.Column(8,
		kit.Row(6,
			kit.NewIconButton(kit.Plain, theme.MoveUpIcon(), "Up", func() { s.visit(filepath.Dir(s.folder)) }),
			kit.NewIconButton(kit.Plain, theme.HomeIcon(), "Home", func() { s.visit("~") }),
			kit.Grow(kit.Sized(0, kit.ControlHeight, s.path)),
		),
		s.notice.Container,
		kit.Grow(kit.NewPanel(kit.Stage, kit.Line, 8, kit.Pad(4, 4, kit.Grow(s.empty, s.list)))),
	),
		kit.NewText(strings.Join(extensions, "  "), kit.Code),
		kit.Grow(),
		kit.NewButton(kit.Plain, "Cancel", s.sheet.Close),
		kit.NewButton(kit.Primary, "Open", func() { s.visit(s.path.Text) }),
	)
	start := w.app.folder
	if start == "" && w.model != nil {
		start = filepath.Dir(w.model.bench.Model.Path)
	}
	s.visit(cmp.Or(start, "."))
	w.Canvas().Focus(s.path)
}

// resolve takes a path as shells and file managers copy it.
func (s *fileSheet) resolve(typed string) string {
	path := strings.Trim(strings.TrimSpace(typed), `"'`)
	if link, err := url.Parse(path); err == nil && link.Scheme == "file" {
		path = link.Path
	}
	if home, err := os.UserHomeDir(); err == nil && (path == "~" || strings.HasPrefix(filepath.ToSlash(path), "~/")) {
		path = home + path[1:]
	}
	if !filepath.IsAbs(path) {
		path, _ = filepath.Abs(filepath.Join(s.folder, path))
	}
	return filepath.Clean(path)
}

// visit enters a folder, or picks a file.
func (s *fileSheet) visit(typed string) {
	path := s.resolve(typed)
	s.reading.Go(func(context.Context) func() {
		info, err := os.Stat(path)
		if err == nil && !info.IsDir() {
			return func() {
				s.window.app.folder = filepath.Dir(path)
				s.sheet.Close()
				s.use(path)
			}
		}
		entries, err := listFolder(path, s.extensions)
		if errors.Is(err, fs.ErrNotExist) {
			err = fmt.Errorf("%s does not exist", path)
		}
		return func() {
			if s.notice.Set(err); err == nil {
				s.show(path, entries)
			}
		}
	})
}

func (s *fileSheet) show(folder string, entries []fileEntry) {
	s.folder, s.entries = folder, entries
	s.path.Commit()
	s.path.Settle(folder)
	// What is typed or pasted next replaces it.
	s.path.TypedShortcut(&fyne.ShortcutSelectAll{})
	s.list.ScrollToTop()
	s.list.Refresh()
	s.empty.SetText("No file of this kind is here")
	kit.SetVisible(s.empty, len(entries) == 0)
}

// listFolder has the folders first. Hidden entries are reached by typing their path.
func listFolder(folder string, extensions []string) ([]fileEntry, error) {
	listed, err := os.ReadDir(folder)
	var folders, files []fileEntry
	for _, entry := range listed {
		name := entry.Name()
		wanted := extensions == nil || slices.Contains(extensions, strings.ToLower(filepath.Ext(name)))
		if strings.HasPrefix(name, ".") || entry.Type().IsRegular() && !wanted {
			continue
		}
		if info, err := os.Stat(filepath.Join(folder, name)); err == nil && info.IsDir() {
			folders = append(folders, fileEntry{name: name, folder: true})
		} else if err == nil && wanted {
			files = append(files, fileEntry{name: name, size: info.Size()})
		}
	}
	return append(folders, files...), err
}

type fileRow struct {
	widget.BaseWidget
	icon       *widget.Icon
	name, size *kit.Text
}

func newFileRow() fyne.CanvasObject {
	row := &fileRow{icon: widget.NewIcon(nil), name: kit.NewText("", kit.Body), size: kit.NewLabel("", kit.Code)}
	row.ExtendBaseWidget(row)
	return row
}

func (r *fileRow) CreateRenderer() fyne.WidgetRenderer {
	return widget.NewSimpleRenderer(kit.Pad(10, 3, kit.Row(8, r.icon, r.name, kit.Grow(), r.size)))
}

func (r *fileRow) show(entry fileEntry) {
	icon, size := theme.NewColoredResource(theme.FileIcon(), kit.Accent), humanize.Bytes(uint64(entry.size))
	if entry.folder {
		icon, size = theme.NewColoredResource(theme.FolderIcon(), kit.Muted), ""
	}
	r.icon.SetResource(icon)
	r.name.SetText(entry.name)
	r.size.SetText(size)
	r.Refresh()
}
