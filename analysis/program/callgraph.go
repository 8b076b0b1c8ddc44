package program

import (
	"iter"
	"slices"

	"omplens/analysis/effect"
)

// instructions yields all of a function's instructions, those of its regions too.
func instructions(code *effect.Code) iter.Seq[*effect.Instruction] {
	return func(yield func(*effect.Instruction) bool) {
		for work := []*effect.Code{code}; len(work) > 0 && code != nil; work = work[1:] {
			for _, block := range work[0].Blocks {
				for i := range block.Instructions {
					in := &block.Instructions[i]
					if in.Op == effect.Region {
						work = append(work, in.Body)
					}
					if !yield(in) {
						return
					}
				}
			}
		}
	}
}

// mentions returns the defined functions that f calls or takes the address of.
func (l *linked) mentions(f *function) []*function {
	var found []*function
	add := func(name string) {
		if name == "" {
			return
		}
		if other := l.function(f.unit, symbol{name, f.device}); other.code() != nil {
			found = append(found, other)
		}
	}
	for _, c := range f.Constants {
		add(c.Symbol)
	}
	for in := range instructions(f.Code) {
		if in.Op == effect.Call {
			add(in.Text)
		}
	}
	return found
}

// offloads reports whether the program has any construct, and works out which functions lead to one.
func (l *linked) offloads() bool {
	if l.offloading != nil {
		return len(l.offloading) > 0
	}
	l.offloading, l.callers = map[*function]bool{}, map[*function][]*function{}
	var work []*function
	for _, u := range l.units {
		for _, f := range u.host {
			for _, callee := range l.mentions(f) {
				l.callers[callee] = append(l.callers[callee], f)
			}
			for in := range instructions(f.Code) {
				if in.Op == effect.Offload {
					work = append(work, f)
				}
			}
		}
	}
	for ; len(work) > 0; work = work[1:] {
		if f := work[0]; !l.offloading[f] {
			l.offloading[f], work = true, append(work, l.callers[f]...)
		}
	}
	return len(l.offloading) > 0
}

// markCalled adds the functions that lead to a construct and that another calls by name.
func (l *linked) markCalled(called map[functionKey]bool) {
	l.offloads()
	for f := range l.offloading {
		for in := range instructions(f.Code) {
			if in.Op != effect.Call || in.Text == f.Symbol {
				continue
			}
			if callee := l.function(f.unit, symbol{name: in.Text}); callee != nil {
				called[callee.key()] = true
			}
		}
	}
}

// roots returns the functions that lead to a construct, those with no caller first.
// A program has only its main unit's; the library has the rest.
func (l *linked) roots() []*function {
	l.offloads()
	units := l.units
	if l.main != nil {
		units = units[:1]
	}
	var roots []*function
	for _, u := range units {
		for _, f := range u.host {
			if l.offloading[f] && !f.Library {
				roots = append(roots, f)
			}
		}
	}
	slices.SortStableFunc(roots, func(a, b *function) int { return min(len(l.callers[a]), 1) - min(len(l.callers[b]), 1) })
	return roots
}

// globalsOf returns the globals that f, or anything that it calls, names.
func (l *linked) globalsOf(f *function) []*global {
	var globals []*global
	seen := map[*function]bool{f: true}
	for work := []*function{f}; len(work) > 0; work = work[1:] {
		for _, c := range work[0].Constants {
			if g := l.global(work[0].unit, c.Symbol); g != nil && !g.Constant && !slices.Contains(globals, g) {
				globals = append(globals, g)
			}
		}
		for _, callee := range l.mentions(work[0]) {
			if !seen[callee] {
				seen[callee], work = true, append(work, callee)
			}
		}
	}
	return globals
}
