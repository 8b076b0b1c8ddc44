// Package nearest finds what a misspelt name was meant to be. It imports no other package of ours.
package nearest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Name returns the one of names, which must not be empty, that is most like typed.
// A name that holds all of typed is nearer than any that does not.
func Name(typed string, names []string) string {
	const longest = 100 // bytes: more than any name, and it bounds the cost
	typed = strings.ToLower(typed[:min(len(typed), longest)])
	distance := func(name string) int {
		d := levenshtein.ComputeDistance(typed, name)
		if !strings.Contains(name, typed) {
			d += longest
		}
		return d
	}
	return slices.MinFunc(names, func(a, b string) int { return cmp.Compare(distance(a), distance(b)) })
}
