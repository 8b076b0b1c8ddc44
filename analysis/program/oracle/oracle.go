// Package oracle writes random C programs of maps, updates, kernels, calls and
// host accesses, so that tests can hold the analysis against a real offload runtime.
//
// A program grows one statement at a time, and stays correct on a concrete model
// of OpenMP's rules. Mutations then make about half of them wrong. The model only
// steers: it keeps out the programs whose run would prove nothing, and the runtime
// gives the verdict on the rest.
//
// Only tests import it. It imports no other package of ours, so that it cannot
// share a mistake with the analysis.
package oracle

import (
	"math/rand/v2"
	"regexp"
	"strings"
)

// Label is what the model expects of a program. Each label overrides those before it.
type Label int

// The labels.
const (
	// Correct programs print the same with and without offloading.
	Correct Label = iota
	// Wrong programs print something else when offloaded, or the runtime aborts them.
	Wrong
	// Hidden programs are wrong in a way that a device in the host's address space
	// need not show, such as an unmapped pointer. Running one proves nothing.
	Hidden
	// unspecified programs have no one meaning, or a label that would be an accident.
	unspecified
)

func (l Label) String() string { return [...]string{"correct", "wrong", "hidden", "unspecified"}[l] }

// Program is a whole C program that prints one number.
type Program struct {
	Label Label
	Fault string // what goes wrong first, unless it is correct
	text  string
}

// Header declares all that a program's source needs.
const Header = "#include <stdio.h>\n#include <stdlib.h>\n"

// Source returns the text that follows Header. Every name at file scope, main's
// too, starts with the prefix, so that many programs can share a file.
func (p Program) Source(prefix string) string { return strings.ReplaceAll(p.text, prefixMark, prefix) }

var lengthDefinition = regexp.MustCompile(`int n = (\d+);`)

// WithUnknownLength returns the same program, but with the length of its arrays
// parsed at run time, as it is in most real ones.
func (p Program) WithUnknownLength() Program {
	p.text = lengthDefinition.ReplaceAllString(p.text, `int n = atoi("$1");`)
	return p
}

// IsRecord reports whether a list item, as the runtime prints it, is a whole struct.
func IsRecord(item string) bool { return item == recordName || item == recordPointerName+"[0:1]" }

// Generate returns one program of a seed's endless series.
func Generate(seed uint64, index int) Program {
	random := dice{rand.New(rand.NewPCG(seed, uint64(index)))}
	want := weighted(random, []choice[Label]{{10, Correct}, {10, Wrong}, {1, Hidden}})
	for {
		g := newGenerator(random)
		g.grow()
		if g.mutateInto(want) {
			m := g.unit.run()
			return Program{Label: m.label, Fault: m.fault, text: g.unit.text()}
		}
	}
}
