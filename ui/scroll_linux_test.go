package ui

import (
	"fmt"
	"syscall"
	"testing"
	"time"

	"github.com/tensorscope/tensorscope/internal/testkit"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
)

// BenchmarkScroll reports the processor time of one page down in the real
// window, painting included. make bench compares the two sizes.
func BenchmarkScroll(b *testing.B) {
	used := func() time.Duration {
		var usage syscall.Rusage
		check.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &usage))
		return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
	}
	for _, rows := range []int{1000, 10_000_000} {
		b.Run(fmt.Sprint(rows*10), func(b *testing.B) {
			u := launch(b, testkit.Save(b, testkit.Unary("Neg", fmt.Sprintf("float32 %d 10", rows))))
			u.press("ctrl+2")
			u.seesRow("NaN / Inf", "0 / 0")
			u.waitFor("all is drawn", func(texts []string) bool { return !containsPart(texts, "Drawing…") })
			u.press("ctrl+e", "End")
			before := used()
			// No page is seen twice, so none is drawn from a cache.
			const pages = 36
			for range pages {
				u.press("Page_Up")
			}
			b.ReportMetric(float64(used()-before)/pages, "cpu-ns/page")
			u.sees(", 9]")
		})
	}
}
