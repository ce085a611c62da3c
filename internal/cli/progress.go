package cli

import (
	"time"

	"github.com/schollz/progressbar/v3"
)

// bar shows progress on stderr if that is a terminal. A failure to draw it is
// no failure of the work.
type bar struct {
	drawn *progressbar.ProgressBar
}

// newBar shows a spinner if total is 0.
func (p *Program) newBar(total int64, title string, options ...progressbar.Option) bar {
	if !isTerminal(p.Stderr) {
		return bar{}
	}
	if total == 0 {
		total, options = -1, nil
	}
	return bar{progressbar.NewOptions64(total, append(options,
		progressbar.OptionSetWriter(p.Stderr), progressbar.OptionSetDescription(title), progressbar.OptionClearOnFinish(),
		progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionSetRenderBlankState(true))...)}
}

func (b bar) set(done int64) {
	if b.drawn != nil {
		_ = b.drawn.Set64(done)
	}
}

func (b bar) clear() {
	if b.drawn != nil {
		_ = b.drawn.Finish()
	}
}
