package workbench

import (
	"regexp"
	"slices"
	"strings"
)

var wordPattern = regexp.MustCompile(`[A-Z]+[a-z]*|[a-z]+|\d+`)

// words is a name in lower-case parts: "pastKey_0" is past, key, 0.
type words []string

func wordsOf(name string) words {
	parts := wordPattern.FindAllString(name, -1)
	for i, part := range parts {
		parts[i] = strings.ToLower(part)
	}
	return parts
}

func (w words) hasAny(wanted ...string) bool {
	return slices.ContainsFunc(w, func(word string) bool { return slices.Contains(wanted, word) })
}

func (w words) without(unwanted ...string) words {
	return slices.DeleteFunc(slices.Clone(w), func(word string) bool { return slices.Contains(unwanted, word) })
}

func (w words) String() string { return strings.Join(w, " ") }
