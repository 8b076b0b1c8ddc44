package workspace

import (
	"errors"
	"slices"
	"strings"

	"omplens/analysis"
	"omplens/device/flang"
	"omplens/outline/source"
)

// A result is what one stage of a pass found. It is immutable and holds no IR,
// not even as the memory behind a substring. Its places have real paths.
type result struct {
	findings   []analysis.Finding
	signatures []analysis.Signature
	transfers  []analysis.Transfer     // of the whole program
	sources    map[string]*source.File // the text that its places refer to, by real path
	cycle      string                  // the modules of the cycle that stopped the pass, sorted
}

func (p *pass) result(findings []analysis.Finding) result {
	r := result{findings: findings, sources: map[string]*source.File{}}
	keep := func(at *source.Range, texts ...*string) {
		p.keep(r, at)
		own(texts...)
	}
	for i := range findings {
		f := &findings[i]
		f.Range = p.orAnchor(f.Range)
		f.Related = slices.DeleteFunc(slices.Clone(f.Related), func(step analysis.Related) bool { return !step.Range.Known() })
		keep(&f.Range, &f.Variable, &f.Message)
		for j := range f.Related {
			keep(&f.Related[j].Range, &f.Related[j].Message)
		}
	}
	if cycle, ok := errors.AsType[*flang.CycleError](p.err); ok {
		r.cycle = strings.Join(slices.Compact(slices.Sorted(slices.Values(cycle.Modules))), " ")
	}
	if p.err != nil {
		return r
	}
	for _, kernel := range p.file.Kernels {
		s := kernel.Signature
		s.Parameters = slices.Clone(s.Parameters)
		keep(&s.Range, &s.Name, &s.Entry, &s.Parent, &s.Construct, &s.Mode)
		for j := range s.Parameters {
			parameter := &s.Parameters[j]
			keep(&parameter.Range, &parameter.Name, &parameter.Type, &parameter.Access, &parameter.Transfer)
		}
		r.signatures = append(r.signatures, s)
	}
	return r
}

// keep gives a place its real path, and r the text that it refers to.
func (p *pass) keep(r result, at *source.Range) {
	if at.File == "" {
		return
	}
	in, known := p.inputs[at.File]
	if !known {
		in.resolved = realPath(strings.Clone(at.File))
	}
	r.sources[in.resolved], at.File = p.text.read(at.File), in.resolved
}

func (r result) hasGap() bool { return slices.ContainsFunc(r.findings, isGap) }

func own(texts ...*string) {
	for _, text := range texts {
		*text = strings.Clone(*text)
	}
}

// A mover takes the places of results into other versions of their files.
type mover struct {
	// to gives the text now shown for a real path, under the path that the user knows it by.
	to     func(resolved string) *source.File
	shifts map[[2]*source.File]*shift
}

func newMover(to func(resolved string) *source.File) *mover {
	return &mover{to: to, shifts: map[[2]*source.File]*shift{}}
}

// move reports false if the text at a range has gone.
func (m *mover) move(r result, at source.Range) (source.Range, bool) {
	from, to := r.sources[at.File], m.to(at.File)
	if from == nil || to == nil {
		return at, from == nil
	}
	pair := [2]*source.File{from, to}
	if m.shifts[pair] == nil {
		m.shifts[pair] = newShift(from, to)
	}
	return m.shifts[pair].move(at)
}

func everywhere(string) bool { return true }

// findings returns those of r that lie in a wanted file and whose text is still there.
func (m *mover) findings(r result, wanted func(resolved string) bool) []analysis.Finding {
	var moved []analysis.Finding
	for _, f := range r.findings {
		if !wanted(f.Range.File) {
			continue
		}
		var there bool
		if f.Range, there = m.move(r, f.Range); !there {
			continue
		}
		steps := f.Related
		f.Related = nil
		for _, step := range steps {
			if step.Range, there = m.move(r, step.Range); there {
				f.Related = append(f.Related, step)
			}
		}
		moved = append(moved, f)
	}
	return moved
}
