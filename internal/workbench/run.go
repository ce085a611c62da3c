package workbench

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"time"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/internal/worker"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/tensor"
)

// Run is one finished prediction. It never changes.
type Run struct {
	Number  int
	Unit    backend.Unit
	Runtime locate.Runtime
	// Inputs are the ones it ran on. Resized is set if the proposed sizes
	// failed, and these have others.
	Inputs  *Inputs
	Resized bool
	Outputs []tensor.Named
	// First marks the first run after the model was loaded, which took Load.
	First         bool
	Load, Elapsed time.Duration
	// Placement counts nodes by provider. It is nil where that is not known.
	Placement map[string]int

	outputBytes int64
}

// RunRequest says how to run.
type RunRequest struct {
	backend.Options
	// Outputs names those to fetch; all of them if empty.
	Outputs []string
	// OnLoad, if set, is called before and after the model has to be loaded.
	OnLoad func(loading bool)
}

// Run predicts on the current inputs. It starts a worker and loads the model if
// that is still to do, or if the last worker was lost.
func (w *Workbench) Run(ctx context.Context, request RunRequest) (*Run, error) {
	asked := w.Inputs()
	if _, err := backend.Select(w.Model.Outputs, request.Outputs); err != nil {
		return nil, err
	}
	// Inputs that cannot be made are reported before a long load, not after.
	if _, err := asked.Values(); err != nil {
		return nil, err
	}
	w.running.Lock()
	defer w.running.Unlock()
	if err := w.load(ctx, request); err != nil {
		return nil, err
	}
	run, err := w.predict(ctx, asked, request.Outputs)
	if mayBeShape(err) {
		run, err = w.tryOtherSizes(ctx, asked, request.Outputs, err)
	}
	if err != nil {
		return nil, err
	}
	w.record(run, asked)
	return run, nil
}

func (w *Workbench) load(ctx context.Context, request RunRequest) error {
	options := request.Options
	options.Unit, options.MaxTensorBytes = cmp.Or(options.Unit, backend.UnitCPU), w.config.Limit
	// On the CPU the answer is known, and profiling would only skew the time.
	options.RecordPlacement = options.Unit != backend.UnitCPU || w.Model.Opaque
	switch {
	case w.closed:
		return backend.ErrClosed
	case w.loaded != nil && w.engine.alive() && reflect.DeepEqual(w.loaded.options, options):
		return nil
	case w.loaded != nil:
		// A new worker is the one sure way to get a device's memory back.
		w.loaded = nil
		w.engine.stop()
	}
	if request.OnLoad != nil {
		request.OnLoad(true)
		defer request.OnLoad(false)
	}
	if err := w.engine.start(ctx); err != nil {
		return err
	}
	session, err := w.engine.process.Open(ctx, w.Model.Path, options)
	if err != nil {
		return w.Model.explain(err, w.engine.process.Info())
	}
	w.loaded = &loaded{Session: session, options: options}
	return nil
}

func (w *Workbench) predict(ctx context.Context, inputs *Inputs, outputs []string) (*Run, error) {
	values, err := inputs.Values()
	if err != nil {
		return nil, err
	}
	result, err := w.loaded.Run(ctx, backend.Request{Inputs: values, Outputs: outputs})
	if err != nil {
		return nil, err
	}
	run := &Run{
		Unit: w.loaded.options.Unit, Runtime: w.engine.runtime, Inputs: inputs, Outputs: result.Outputs,
		First: !w.loaded.ran, Load: w.loaded.LoadTime(), Elapsed: result.Elapsed,
	}
	w.loaded.ran = true
	for _, output := range run.Outputs {
		run.outputBytes += output.Value.Size()
	}
	if run.Placement = countByProvider(result.Placement); !w.loaded.options.RecordPlacement {
		run.Placement = map[string]int{backend.CPUProvider: w.Model.Nodes()}
	}
	return run, nil
}

func countByProvider(nodes []backend.PlacedNode) map[string]int {
	if len(nodes) == 0 {
		return nil
	}
	counts := map[string]int{}
	for _, node := range nodes {
		counts[node.Provider]++
	}
	return counts
}

// tryOtherSizes reports the first failure if no other size works either.
func (w *Workbench) tryOtherSizes(ctx context.Context, asked *Inputs, outputs []string, first error) (*Run, error) {
	others := asked.alternatives()
	for len(others) > 0 {
		inputs := others[0]
		others[0], others = nil, others[1:] // frees the values of those that failed
		run, err := w.predict(ctx, inputs, outputs)
		if err == nil {
			run.Resized = true
			return run, nil
		}
		if ctx.Err() != nil {
			return nil, err
		}
		if is[*worker.LostError](err) {
			return nil, fmt.Errorf("%w\nOther sizes were then tried, and with %s %w", first, inputs.GuessedDims(), err)
		}
	}
	if guessed := asked.GuessedDims(); guessed != "" {
		return nil, fmt.Errorf("%w\nThese sizes were guessed, and may not suit the model: %s", first, guessed)
	}
	return nil, first
}
