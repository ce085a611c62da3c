package ui

import (
	"fmt"

	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/ui/internal/kit"
)

const noRuntime = "No ONNX Runtime: get one…"

// statusLine says what last happened, and on which runtime.
type statusLine struct {
	*kit.Panel
	dot                       *kit.Panel
	headline, detail, runtime *kit.Text
}

func newStatusLine(showRuntimes func()) *statusLine {
	s := &statusLine{
		dot:      kit.NewPanel(kit.Muted, kit.Clear, 4, kit.Space(8, 8)),
		headline: kit.NewText("No model is open", kit.Small.In(kit.Ink)),
		detail:   kit.NewText("", kit.Small),
		runtime:  kit.NewLabel("", kit.Small),
	}
	runtime := kit.NewPressable(kit.Flat, kit.Pad(6, 2, s.runtime), showRuntimes)
	s.Panel = kit.NewPanel(kit.Bar, kit.Clear, 0, kit.Pad(6, 3, kit.Row(6, kit.Space(1, 0), s.dot, s.headline, s.detail, kit.Grow(), runtime)))
	return s
}

func (s *statusLine) set(color kit.Color, headline, detail string) {
	if detail != "" {
		detail = "· " + detail
	}
	s.dot.Fill = color
	s.headline.SetText(headline)
	s.detail.SetText(detail)
	s.Refresh()
}

func (s *statusLine) showRuntime(runtime locate.Runtime) {
	if runtime.Problem != "" {
		s.setRuntime(kit.Warning, runtime.String()+", since the chosen one is unusable")
	} else {
		s.setRuntime(kit.Muted, fmt.Sprintf("%v (%s)", runtime, runtime.Source))
	}
}

func (s *statusLine) setRuntime(color kit.Color, text string) {
	s.runtime.Set(text, kit.Small.In(color))
	s.Refresh()
}
