package workspace

import (
	"slices"
	"strings"

	"omplens/analysis"
	"omplens/device"
	"omplens/outline/source"
)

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
		f.Fixes = m.fixes(r, f)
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

// fixes returns those of a finding that still fit the text.
func (m *mover) fixes(r result, f analysis.Finding) []analysis.Fix {
	if len(f.Fixes) == 0 {
		return nil
	}
	if _, same := m.intact(r, f.Range, 0); !same {
		return nil
	}
	var moved []analysis.Fix
	for _, fix := range f.Fixes {
		fix.Edits = slices.Clone(fix.Edits)
		fits := true
		for i, e := range fix.Edits {
			// A line that appears beside the place of a new line may be that very line.
			margin := min(strings.Count(e.Text, "\n"), 1)
			at, same := m.intact(r, e.Range, margin)
			fix.Edits[i].Range, fits = at, fits && same
		}
		if fits {
			moved = append(moved, fix)
		}
	}
	return moved
}

// intact moves a range whose lines are as they were, and so many more lines on each side.
func (m *mover) intact(r result, at source.Range, margin int) (source.Range, bool) {
	from, to := r.sources[at.File], m.to(at.File)
	moved, there := m.move(r, at)
	if from == nil || !there {
		return at, false
	}
	down := moved.Line - at.Line
	for line := at.Line - margin; line <= at.EndLine+margin; line++ {
		if strings.TrimPrefix(from.Line(line), device.BOM) != strings.TrimPrefix(to.Line(line+down), device.BOM) {
			return at, false
		}
	}
	return moved, true
}
