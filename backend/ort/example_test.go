package ort_test

import (
	"context"
	"fmt"
	"log"

	"github.com/tensorscope/tensorscope/backend"
	"github.com/tensorscope/tensorscope/backend/ort"
	"github.com/tensorscope/tensorscope/locate"
	"github.com/tensorscope/tensorscope/tensor"
)

func Example() {
	if err := nameColour(context.Background(), 1, 0.1, 0); err != nil {
		log.Print(err)
	}
	// Output: red
}

func nameColour(ctx context.Context, rgb ...float32) error {
	// Loading the library here is the simplest way to learn that it works.
	var runtime *ort.Runtime
	if _, err := locate.Find(ctx, func(_ context.Context, path string) (version string, err error) {
		if runtime, err = ort.Load(path); err != nil {
			return "", err
		}
		return runtime.Info().Version, nil
	}); err != nil {
		return err
	}
	defer runtime.Close()

	session, err := runtime.Open(ctx, "../../assets/samples/colour-names.onnx", backend.Options{Unit: backend.UnitCPU})
	if err != nil {
		return err
	}
	input, err := tensor.FromSlice(tensor.Shape{1, 3}, rgb)
	if err != nil {
		return err
	}
	result, err := session.Run(ctx, backend.Request{Inputs: []tensor.Named{{Name: "rgb", Value: input}}, Outputs: []string{"label"}})
	if err != nil {
		return err
	}
	if label, ok := result.Outputs[0].Value.(*tensor.Tensor); ok {
		fmt.Println(label.Text(0))
	}
	return nil
}
