package main

import (
	"bytes"
	"testing"

	"github.com/tensorscope/tensorscope/assets"
	"github.com/tensorscope/tensorscope/internal/testkit/check"
)

func TestSamplesAreCurrent(t *testing.T) {
	check.Equal(t, len(assets.Samples()), len(models()))
	for _, sample := range assets.Samples() {
		if !bytes.Equal(sample.Content, models()[sample.File].Marshal()) {
			t.Errorf("%s is stale: run go generate ./assets", sample.File)
		}
	}
}
