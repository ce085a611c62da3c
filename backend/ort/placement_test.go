package ort

import (
	"encoding/json"
	"strings"
	"testing"
)

func FuzzParsePlacement(f *testing.F) {
	f.Add(`[{"name":"a_kernel_time","args":{"op_name":"Add","provider":"CPUExecutionProvider","node_index":"0"}}]`)
	f.Fuzz(func(t *testing.T, profile string) {
		if nodes, err := parsePlacement(json.NewDecoder(strings.NewReader(profile))); err != nil && nodes != nil {
			t.Errorf("a damaged profile gave the nodes %v", nodes)
		}
	})
}
