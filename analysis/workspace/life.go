package workspace

import (
	"omplens/analysis"
	"omplens/analysis/program"
	"omplens/outline/source"
)

// Lives returns those of the allocations that one of the view's transfers acts on, less the events whose text has gone.
func (v *View) Lives(t analysis.Transfer) []program.Life {
	var lives []program.Life
	for _, life := range t.Lives {
		moved := program.Life{Name: life.Name}
		for _, e := range life.Events {
			if e.At == source.At(e.At.Pos) {
				e.At = v.program.read().Name(e.At.Pos, analysis.LastName(e.Name))
			}
			var there bool
			if e.At, there = v.mover.move(v.program, e.At); there {
				moved.Events = append(moved.Events, e)
			}
		}
		lives = append(lives, moved)
	}
	return lives
}

func (r result) read() source.Reader {
	return func(resolved string) *source.File { return r.sources[resolved] }
}
