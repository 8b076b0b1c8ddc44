package workspace

import (
	"maps"
	"slices"

	"omplens/analysis"
	"omplens/outline/source"
)

// View is what was last known about the kernels of an open file. It is immutable.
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
	return v
}

// SignaturesAt returns the distinct kernels whose directive is at a place.
func (v View) SignaturesAt(at source.Pos) []analysis.Signature {
	var found []analysis.Signature
	seen := map[string]bool{}
	m := newMover(func(string) *source.File { return v.file })
	for _, r := range v.results {
		for _, s := range r.signatures {
			if s.Range.File != v.resolved {
				continue
			}
			var there bool
			if s.Range, there = m.move(r, s.Range); there && s.Range.Contains(at) && !seen[s.String()] {
				seen[s.String()] = true
				found = append(found, s)
			}
		}
	}
	return found
}
