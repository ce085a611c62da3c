package workbench

import "slices"

// Small values would never reach the cap in bytes.
const (
	maxUndo = 500
	maxRuns = 200
)

// Inputs returns the current inputs.
func (w *Workbench) Inputs() *Inputs {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.inputs
}

// Change replaces the inputs with what change makes of them, as one step to
// undo. If it fails they stay as they were.
func (w *Workbench) Change(change func(*Inputs) (*Inputs, error)) error {
	w.changing.Lock()
	defer w.changing.Unlock()
	before := w.Inputs()
	after, err := change(before)
	if err != nil || after == before {
		return err
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	w.inputs, w.redo = after, nil
	w.undo = newestWithin(append(w.undo, before), maxUndo, w.config.KeepBytes, (*Inputs).uncounted)
	return nil
}

// Undo takes back the last change, and reports whether there was one.
func (w *Workbench) Undo() bool { return w.step(&w.undo, &w.redo) }

// Redo makes the last undone change again, and reports whether there was one.
func (w *Workbench) Redo() bool { return w.step(&w.redo, &w.undo) }

func (w *Workbench) step(from, to *[]*Inputs) bool {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	last := len(*from) - 1
	if last < 0 {
		return false
	}
	*to, w.inputs = append(*to, w.inputs), (*from)[last]
	*from = slices.Delete(*from, last, last+1)
	return true
}

// CanUndo reports whether there is a change to undo, and one to redo.
func (w *Workbench) CanUndo() (undo, redo bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	return len(w.undo) > 0, len(w.redo) > 0
}

// Runs returns the runs that are kept, the oldest first.
func (w *Workbench) Runs() []*Run {
	w.mu.Lock()
	defer w.mu.Unlock()
	return slices.Clone(w.runs)
}

// record numbers and keeps a run that began from the inputs asked. If it needed
// other sizes they become the current ones, unless the user has moved on.
func (w *Workbench) record(run *Run, asked *Inputs) {
	w.changing.Lock()
	defer w.changing.Unlock()
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.inputs == asked {
		w.inputs = run.Inputs
	}
	w.runCount++
	run.Number = w.runCount
	w.runs = newestWithin(append(w.runs, run), maxRuns, w.config.KeepBytes, func(run *Run, counted map[*Input]bool) int64 {
		return run.outputBytes + run.Inputs.uncounted(counted)
	})
}

// uncounted returns the size of the inputs that are not in counted, and adds them.
func (in *Inputs) uncounted(counted map[*Input]bool) (size int64) {
	for _, input := range in.List {
		if !counted[input] {
			counted[input] = true
			size += input.size
		}
	}
	return size
}

// newestWithin drops the oldest entries that go over either cap, but never the newest.
func newestWithin[T *Inputs | *Run](entries []T, maxCount int, maxBytes int64, size func(T, map[*Input]bool) int64) []T {
	counted := map[*Input]bool{}
	for i, entry := range slices.Backward(entries) {
		maxBytes -= size(entry, counted)
		if kept := len(entries) - i; kept > 1 && (maxBytes < 0 || kept > maxCount) {
			return slices.Delete(entries, 0, i+1)
		}
	}
	return entries
}
