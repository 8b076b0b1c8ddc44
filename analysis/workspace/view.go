package workspace

import (
	"maps"
	"slices"

	"omplens/analysis"
	"omplens/outline/source"
)

// View is what was last known about the directives of an open file. It is immutable.
type View struct {
	file     *source.File
	resolved string
	results  []result
}

// View returns the view of the latest version of a file, without waiting for its analysis.
func (s *Session) View(path string) View {
	s.mu.Lock()
	defer s.mu.Unlock()
	d := s.documents[path]
	if d == nil {
		return View{}
	}
	v := View{file: d.latest.File, resolved: d.resolved}
	// A template in a header has kernels in each unit that instantiates it.
	for _, main := range slices.Sorted(maps.Keys(s.queues)) {
		v.results = append(v.results, s.queues[main].kernels)
	}
	if d.queue != nil {
		v.results = append(v.results, d.queue.index.program)
	}
	return v
}

// SignaturesAt returns the distinct kernels whose directive is at a place.
func (v View) SignaturesAt(at source.Pos) []analysis.Signature {
	var found []analysis.Signature
	seen := map[string]bool{}
	m := v.newMover()
	transfers := v.transfers(m)
	for _, r := range v.results {
		for _, s := range r.signatures {
			var there bool
			if s.Range, there = v.move(m, r, s.Range); !there || !s.Range.Contains(at) {
				continue
			}
			s.Parameters = slices.Clone(s.Parameters)
			for i, p := range s.Parameters {
				s.Parameters[i].Range, _ = v.move(m, r, p.Range)
			}
			if s = s.With(transfers); !seen[s.String()] {
				seen[s.String()] = true
				found = append(found, s)
			}
		}
	}
	return found
}

// TransfersAt returns the items of the data directive at a place, and the directive up to its last item.
func (v View) TransfersAt(at source.Pos) (source.Range, []analysis.Transfer) {
	var directive source.Range
	all := slices.DeleteFunc(v.transfers(v.newMover()), func(t analysis.Transfer) bool { return !t.Data })
	for _, t := range all {
		whole := t.Directive
		if t.Range.End().Compare(whole.End()) > 0 {
			whole.EndLine, whole.EndColumn = t.Range.EndLine, t.Range.EndColumn
		}
		if whole.Contains(at) && whole.End().Compare(directive.End()) > 0 {
			directive = whole
		}
	}
	return directive, slices.DeleteFunc(all, func(t analysis.Transfer) bool { return t.Directive.Pos != directive.Pos })
}

func (v View) newMover() *mover { return newMover(func(string) *source.File { return v.file }) }

// move gives the zero range for one that is not in the file, or no longer.
func (v View) move(m *mover, r result, at source.Range) (source.Range, bool) {
	if at.File == v.resolved {
		if moved, there := m.move(r, at); there {
			return moved, true
		}
	}
	return source.Range{}, false
}

func (v View) transfers(m *mover) []analysis.Transfer {
	var moved []analysis.Transfer
	for _, r := range v.results {
		for _, t := range r.transfers {
			t.Directive, _ = v.move(m, r, t.Directive)
			if t.Range, _ = v.move(m, r, t.Range); t.Range.Known() && t.Directive.Known() {
				moved = append(moved, t)
			}
		}
	}
	return moved
}
