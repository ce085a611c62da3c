package check

import (
	"flag"
	"testing"

	"pgregory.net/rapid"
)

// Property checks a property on a fixed seed, unless -rapid.seed gives another.
func Property(t *testing.T, property func(*rapid.T)) {
	t.Helper()
	if seed := flag.Lookup("rapid.seed"); seed.Value.String() == "0" {
		OK(t, seed.Value.Set("1"))
	}
	rapid.Check(t, property)
}
