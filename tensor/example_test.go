package tensor_test

import (
	"fmt"
	"log"

	"github.com/tensorscope/tensorscope/tensor"
)

func Example() {
	logits, err := tensor.FromSlice(tensor.Shape{1, 3}, []float32{0.5, 2, -1})
	if err != nil {
		log.Fatal(err)
	}
	half, err := logits.Cast(tensor.Float16)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(half, "peaks at", half.Shape().Index(half.Stats().MaxAt))
	// Output: float16 1×3 peaks at [0, 1]
}
