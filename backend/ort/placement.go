package ort

import (
	"bufio"
	"io"
	"os"
	"path/filepath"
	"regexp"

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
	s.placement = parsePlacement(file)
	return nil
}

// The profile looks like JSON, with an event on each line, but the runtime does
// not escape the names in it.
var (
	eventName     = regexp.MustCompile(`"name" ?: ?"(.*)_kernel_time"`)
	eventArgument = regexp.MustCompile(`"(provider|op_name|node_index)" ?: ?"([^"]*)"`)
)

func parsePlacement(profile io.Reader) (nodes []backend.PlacedNode) {
	const longestLine = 16 << 20
	type key struct{ name, index string }
	seen := map[key]bool{}
	lines := bufio.NewScanner(profile)
	lines.Buffer(nil, longestLine)
	for lines.Scan() {
		name := eventName.FindStringSubmatch(lines.Text())
		if name == nil {
			continue
		}
		arguments := map[string]string{}
		for _, match := range eventArgument.FindAllStringSubmatch(lines.Text(), -1) {
			arguments[match[1]] = match[2]
		}
		// A node in a loop has an event for each turn.
		if k := (key{name[1], arguments["node_index"]}); arguments["provider"] != "" && !seen[k] {
			seen[k] = true
			nodes = append(nodes, backend.PlacedNode{Name: name[1], Op: arguments["op_name"], Provider: arguments["provider"]})
		}
	}
	return nodes
}
