package worker

import (
	"bytes"
	"regexp"
	"strings"
	"sync"
)

const (
	logBytes = 4 << 10
	logLines = 20
)

// goCrashStart marks where Go begins its report of a crash. The lines up to the
// first stack say what happened; the stacks would push them out of the log.
var goCrashStart = regexp.MustCompile(`(?m)^(goroutine \d+ |runtime stack:)`)

var colourCodes = regexp.MustCompile(`\x1b\[[\d;]*m`)

// logTail keeps the end of what a worker prints.
type logTail struct {
	mu      sync.Mutex
	tail    []byte
	crashed bool
}

func (l *logTail) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.crashed {
		return len(p), nil
	}
	l.tail = append(l.tail, p...)
	if stacks := goCrashStart.FindIndex(l.tail); stacks != nil {
		l.tail, l.crashed = l.tail[:stacks[0]], true
	}
	if extra := len(l.tail) - logBytes; extra > 0 {
		l.tail = bytes.Clone(l.tail[extra:])
	}
	return len(p), nil
}

func (l *logTail) String() string {
	l.mu.Lock()
	defer l.mu.Unlock()
	text := strings.ToValidUTF8(colourCodes.ReplaceAllString(string(l.tail), ""), "")
	lines := strings.Split(strings.TrimSpace(text), "\n")
	return strings.Join(lines[max(len(lines)-logLines, 0):], "\n")
}
