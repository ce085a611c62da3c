package ort

import (
	"strings"
	"testing"
)

func FuzzParsePlacement(f *testing.F) {
	f.Add(`[{"name":"a_kernel_time","args":{"op_name":"Add","provider":"CPUExecutionProvider","node_index":"0"}}]`)
	f.Fuzz(func(t *testing.T, profile string) {
		for _, node := range parsePlacement(strings.NewReader(profile)) {
			if node.Provider == "" || !strings.Contains(profile, node.Name) {
				t.Errorf("the node %v is not in the profile", node)
			}
		}
	})
}
