package ort

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/tensorscope/tensorscope/backend"
)

// readPlacement ends profiling and reads where the nodes ran. The profile is
// the one complete source: the placement API leaves out most WebGPU nodes.
func (s *Session) readPlacement(c *scope) error {
	defer s.removeProfile()
	// The returned path is in the system's code page on Windows, so it is not used.
	c.create(sessionEndProfiling, allocatorFree, s.handle, c.allocator)
	files, err := os.ReadDir(s.profileDir)
	if c.fail(err); c.err != nil || len(files) == 0 {
		return c.err
	}
	file, err := os.Open(filepath.Join(s.profileDir, files[0].Name()))
	if err != nil {
		return err
	}
	defer file.Close()
	// The runtime does not escape names in its profile. A run is no failure for
	// that; its placement is only unknown.
	s.placement, _ = parsePlacement(json.NewDecoder(file))
	return nil
}

func parsePlacement(profile *json.Decoder) ([]backend.PlacedNode, error) {
	if _, err := profile.Token(); err != nil {
		return nil, err
	}
	type key struct{ name, index string }
	seen := map[key]bool{}
	var nodes []backend.PlacedNode
	for profile.More() {
		var event struct {
			Name string `json:"name"`
			Args struct {
				Op       string `json:"op_name"`
				Provider string `json:"provider"`
				Index    string `json:"node_index"`
			} `json:"args"`
		}
		if err := profile.Decode(&event); err != nil {
			return nil, fmt.Errorf("reading the profile: %w", err)
		}
		// A node in a loop has an event for each turn.
		name, isNode := strings.CutSuffix(event.Name, "_kernel_time")
		if k := (key{name, event.Args.Index}); isNode && !seen[k] {
			seen[k] = true
			nodes = append(nodes, backend.PlacedNode{Name: name, Op: event.Args.Op, Provider: event.Args.Provider})
		}
	}
	return nodes, nil
}
