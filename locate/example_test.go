package locate_test

import (
	"context"
	"fmt"
	"log"
	"strings"

	"github.com/tensorscope/tensorscope/backend/ort"
	"github.com/tensorscope/tensorscope/locate"
)

func ExampleFind() {
	// This probe loads each candidate into this process. A cautious one uses a child.
	probe := func(_ context.Context, path string) (string, error) {
		runtime, err := ort.Load(path)
		if err != nil {
			return "", err
		}
		return runtime.Info().Version, runtime.Close()
	}
	runtime, err := locate.Find(context.Background(), probe)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(strings.HasPrefix(runtime.Version, "1."))
	// Output: true
}
