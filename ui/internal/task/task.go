// Package task runs slow work off the window's goroutine. Its methods are called
// on that goroutine, and so are the functions that the work returns.
package task

import (
	"context"

	"fyne.io/fyne/v2"
)

// Work runs in the background, and returns what to do with its result.
type Work func(ctx context.Context) (apply func())

// Latest runs work of which only the newest matters.
type Latest struct {
	cancel context.CancelFunc
}

// Go cancels the work before, and drops its result.
func (l *Latest) Go(work Work) {
	l.Cancel()
	ctx, cancel := context.WithCancel(context.Background())
	l.cancel = cancel
	go func() {
		apply := work(ctx)
		fyne.Do(func() {
			if ctx.Err() == nil {
				cancel()
				apply()
			}
		})
	}()
}

// Cancel cancels the work in progress, and drops its result.
func (l *Latest) Cancel() {
	if l.cancel != nil {
		l.cancel()
	}
}

// Queue runs work one at a time, in order, and drops none.
type Queue struct {
	waiting []func() (apply func())
}

// Go adds work to the queue.
func (q *Queue) Go(work func() (apply func())) {
	if q.waiting = append(q.waiting, work); len(q.waiting) == 1 {
		q.start()
	}
}

// Busy reports whether any result is still to be applied.
func (q *Queue) Busy() bool { return len(q.waiting) > 0 }

func (q *Queue) start() {
	work := q.waiting[0]
	go func() {
		apply := work()
		fyne.Do(func() {
			if q.waiting = q.waiting[1:]; len(q.waiting) > 0 {
				q.start()
			}
			apply()
		})
	}()
}
