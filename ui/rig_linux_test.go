package ui

import (
	"bufio"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"fyne.io/fyne/v2"
	"fyne.io/fyne/v2/canvas"
	"fyne.io/fyne/v2/driver"
	"fyne.io/fyne/v2/test"
	"fyne.io/fyne/v2/widget"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

// These tests drive real windows on an X server of their own, with real mouse
// and key events from xdotool, and read what the windows show.

// theApp is nil if there is no X server.
var theApp *application

func TestMain(m *testing.M) {
	testkit.ServeIfWorker()
	server := exec.Command("Xvfb", "-displayfd", "1", "-screen", "0", "1600x1000x24", "-nolisten", "tcp")
	server.SysProcAttr = &syscall.SysProcAttr{Pdeathsig: syscall.SIGTERM}
	display := check.Must(server.StdoutPipe())
	if server.Start() != nil {
		os.Exit(m.Run())
	}
	// Fyne and Mesa write here until the process has ended, so it cannot be a temporary folder.
	home := testkit.Root(".cache", "window-test-home")
	check.Must(0, os.MkdirAll(home, 0o755))
	for name, value := range map[string]string{
		"DISPLAY": ":" + strings.TrimSpace(check.Must(bufio.NewReader(display).ReadString('\n'))), "WAYLAND_DISPLAY": "",
		"FYNE_PLATFORM": "x11", "FYNE_SCALE": "1", "HOME": home, "XDG_CONFIG_HOME": home, "XDG_CACHE_HOME": home,
	} {
		check.Must(0, os.Setenv(name, value))
	}

	theApp = newApplication()
	// Fyne quits when its last window closes.
	theApp.NewWindow("idle").Show()
	status := 1
	go func() {
		status = m.Run()
		fyne.Do(theApp.Quit)
	}()
	theApp.Run()
	os.Exit(status)
}

// user works one window.
type user struct {
	testing.TB
	window *window
	id     string
}

// launch opens a window as the program does for its argument; "" is none.
func launch(tb testing.TB, path string) *user {
	tb.Helper()
	testkit.EmptyHome(tb)
	tb.Setenv(locate.EnvVar, testkit.Runtime(tb))
	return launchAsIs(tb, path)
}

func launchAsIs(tb testing.TB, path string) *user {
	tb.Helper()
	testkit.Tool(tb, "xdotool")
	if theApp == nil {
		testkit.Missing(tb, "tools", "Xvfb")
	}
	u := &user{TB: tb}
	fyne.DoAndWait(func() {
		theApp.folder = ""
		if u.window = theApp.newWindow(); path != "" {
			u.window.open(path)
		}
	})
	tb.Cleanup(func() {
		fyne.DoAndWait(func() {
			for _, w := range slices.Clone(theApp.windows) {
				w.Close()
			}
		})
		check.Eventually(tb, "the windows have closed", func() bool { return onMain(func() int { return len(theApp.windows) }) == 0 })
	})
	fyne.DoAndWait(func() {
		native, _ := u.window.Window.(driver.NativeWindow)
		native.RunNative(func(context any) {
			x11, _ := context.(driver.X11WindowContext)
			u.id = fmt.Sprint(x11.WindowHandle)
		})
	})
	u.xdotool("windowmove", u.id, "0", "0", "windowraise", u.id, "windowfocus", "--sync", u.id)
	// A worker that is still starting must not outlive the test's environment.
	u.waitFor("the runtime has been looked for", func(texts []string) bool { return !slices.Contains(texts, "Looking for ONNX Runtime…") })
	if path != "" {
		u.waitFor("the model has been read", func(texts []string) bool { return !containsPart(texts, "Opening ") })
	}
	return u
}

func onMain[T any](get func() T) (result T) {
	fyne.DoAndWait(func() { result = get() })
	return result
}

func (u *user) xdotool(args ...string) {
	u.Helper()
	if output, err := exec.CommandContext(u.Context(), "xdotool", args...).CombinedOutput(); err != nil {
		u.Fatalf("xdotool %v: %v %s", args, err, output)
	}
	u.frames(3)
}

// frames waits while the window handles its events and paints, so many times.
func (u *user) frames(count int) {
	done := make(chan struct{})
	var ticking *fyne.Animation
	ticking = &fyne.Animation{Duration: time.Hour, Tick: func(float32) {
		if count--; count == 0 {
			ticking.Stop()
			close(done)
		}
	}}
	fyne.Do(ticking.Start)
	<-done
}

func (u *user) press(keys ...string) { u.xdotool(append([]string{"key"}, keys...)...) }

func (u *user) enter(text string) {
	u.xdotool("type", "--", text)
	u.press("Return")
}

// shown is a piece of text on screen.
type shown struct {
	text   string
	centre fyne.Position
}

// look lists the text of the top dialog or menu, or else of the window.
func (u *user) look() []shown {
	return onMain(func() (all []shown) {
		var walk func(object fyne.CanvasObject, at fyne.Position)
		walk = func(object fyne.CanvasObject, at fyne.Position) {
			if !object.Visible() {
				return
			}
			at = at.Add(object.Position())
			add := func(text string) {
				all = append(all, shown{text, at.AddXY(object.Size().Width/2, object.Size().Height/2)})
			}
			var children []fyne.CanvasObject
			switch o := object.(type) {
			case *kit.Text:
				add(o.Text())
			case *kit.Field:
				add("field:" + o.Text)
			case *canvas.Text:
				add(o.Text)
			case *widget.RichText:
				add(o.String())
			case *fyne.Container:
				children = o.Objects
			case fyne.Widget:
				children = test.WidgetRenderer(o).Objects()
			}
			for _, child := range children {
				walk(child, at)
			}
		}
		walk(cmp.Or(u.window.Canvas().Overlays().Top(), u.window.Content()), fyne.Position{})
		return all
	})
}

func (u *user) texts() (texts []string) {
	for _, piece := range u.look() {
		texts = append(texts, piece.text)
	}
	return texts
}

func containsPart(texts []string, part string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, part) })
}

func (u *user) waitFor(what string, holds func(texts []string) bool) {
	u.Helper()
	seen := false
	defer func() {
		if !seen {
			u.Logf("the window shows %q", u.texts())
		}
	}()
	check.Eventually(u, what, func() bool { return holds(u.texts()) })
	seen = true
}

// sees waits until each part is on screen.
func (u *user) sees(parts ...string) {
	u.Helper()
	for _, part := range parts {
		u.waitFor("the window shows "+strconv.Quote(part), func(texts []string) bool { return containsPart(texts, part) })
	}
}

// seesRow waits until these texts follow each other.
func (u *user) seesRow(row ...string) {
	u.Helper()
	u.waitFor(fmt.Sprintf("the window shows %q", row), func(texts []string) bool {
		return strings.Contains("\n"+strings.Join(texts, "\n")+"\n", "\n"+strings.Join(row, "\n")+"\n")
	})
}

// point moves the mouse to the first piece with this text, after any with the texts before.
func (u *user) point(path ...string) {
	u.Helper()
	u.seesRow(path[len(path)-1])
	u.frames(2)
	pieces := u.look()
	for _, text := range path {
		pieces = pieces[slices.IndexFunc(pieces, func(piece shown) bool { return piece.text == text }):]
	}
	u.pointAt(pieces[0].centre)
}

func (u *user) pointAt(at fyne.Position) {
	u.xdotool("mousemove", "--window", u.id, strconv.Itoa(int(at.X)), strconv.Itoa(int(at.Y)))
}

func (u *user) click(path ...string) {
	u.Helper()
	u.point(path...)
	u.xdotool("click", "1")
}

func (u *user) setClipboard(text string) {
	fyne.DoAndWait(func() { theApp.Clipboard().SetContent(text) })
}
func (u *user) clipboard() string { return onMain(theApp.Clipboard().Content) }

// run presses Run, and waits for the run of this number.
func (u *user) run(number int) {
	u.Helper()
	u.press("ctrl+r")
	u.sees(fmt.Sprintf("Run %d took", number))
}
