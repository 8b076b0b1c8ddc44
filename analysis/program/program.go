// Package program runs the OpenMP runtime's rules abstractly over a whole
// program, to find the wrong results and wasted copies that its maps cause.
//
// It is a symbolic interpreter that proves faults, not their absence. Integers
// are polynomials and pointers are offsets into objects. For each object it keeps
// the mappings and a list of facts, each of which says that some bytes of one
// copy are bad and why. Whatever it cannot follow makes it drop facts, never add
// them, so unknown means silent.
//
// It imports analysis/effect, poly and library, and knows no language.
package program

import (
	"context"
	"slices"

	"omplens/analysis/effect"
)

// Options say how to analyse.
type Options struct {
	// Partial says that some of the project's files are missing from the units.
	// A function that no unit defines may then change any global, and not only
	// what it is given.
	Partial bool
	// Trace asks for Result.Copies.
	Trace bool

	watched map[*effect.Function]*Visit // see Watch
}

// Limits, in instructions, that keep an analysis interactive. None can add a finding.
const (
	mostSteps        = 8_000_000 // for one run; what is left of it is reported as Unfinished
	thriftSteps      = 200_000   // after which each loop with constructs gets the fewest laps
	mostIdleSteps    = 2_000     // for a call that is then repeated although it showed nothing
	mostCallSteps    = 100_000   // for a kernel or a call without constructs; it is then skipped
	mostUnrollSteps  = 20_000    // for following each iteration of a loop with constructs
	mostVariantSteps = 150_000   // for all the variants of one run
	mostVariants     = 8
)

// analyser holds what all the runs of an analysis share.
type analyser struct {
	ctx     context.Context
	options Options
	result  Result
	clauses map[*effect.Item]*clause
	order   []*clause
	reached map[functionKey]bool
	// skipped is whether some run left out code that has constructs.
	skipped bool
}

// Analyse runs each program among the units: one for each main program, with
// the units that have none. A function with no known caller is then run by itself,
// in an unknown state. A unit that is missing makes its functions unknown, which
// can only silence findings. Units are only read, so calls may share them.
func Analyse(ctx context.Context, units []*effect.Unit, options Options) (*Result, error) {
	a := &analyser{ctx: ctx, options: options, clauses: map[*effect.Item]*clause{}, reached: map[functionKey]bool{}}
	// With one memory for host and device, no map can give a wrong result.
	shared := func(l *linked) bool {
		return slices.ContainsFunc(l.units, func(u *unit) bool { return u.SharedMemory })
	}
	programs := link(units)
	called := map[functionKey]bool{}
	for _, l := range programs {
		l.markCalled(called)
		a.findUndefinedSymbols(l)
		if l.main != nil && l.offloads() && !shared(l) {
			a.explore(l, l.main)
		}
	}
	for _, l := range slices.DeleteFunc(programs, shared) {
		for _, f := range l.roots() {
			if !a.reached[f.key()] && (!called[f.key()] || a.skipped) {
				a.explore(l, f)
			}
		}
	}
	a.judgeClauses()
	return &a.result, ctx.Err()
}

// explore runs a function. Where the run had to blur two states into one, such as
// after "if (on_device) map", it then runs again with just one of them.
func (a *analyser) explore(l *linked, root *function) {
	first := newMachine(a, l, variant{at: -1})
	first.start(root)
	steps := first.steps
	for _, v := range first.variants[:min(len(first.variants), mostVariants)] {
		if steps += first.steps; steps > mostVariantSteps {
			return
		}
		newMachine(a, l, v).start(root)
	}
}
