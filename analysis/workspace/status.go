package workspace

import "slices"

// Status says how far the analysis of an open file has come.
type Status struct {
	State   State
	Message string // why it, or a part of it, is not analysed
}

// State is the short of a status.
type State string

// The states.
const (
	Busy     State = "busy"
	Analysed State = "analysed"
	Failed   State = "failed"
)

// announce tells the observer of each status that has changed.
func (s *Session) announce() {
	for path, d := range s.documents {
		if s.ctx.Err() != nil {
			return
		}
		if now := d.currentStatus(); now != d.status {
			d.status = now
			s.observer.Status(path, now)
		}
	}
}

func (d *document) currentStatus() Status {
	q := d.queue
	switch {
	case q == nil && d.foreign:
		return Status{Failed, "it is not C, C++ or Fortran, or no source includes it"}
	case q == nil || q.pending || q.run != nil || d.shown != d.latest:
		return Status{State: Busy}
	case len(q.failure.findings) > 0:
		return Status{Failed, q.failure.findings[0].Message}
	case !q.index.current:
		return Status{State: Busy}
	}
	for _, r := range []result{q.mapping, q.optimiser, q.index.program} {
		if i := slices.IndexFunc(r.findings, isGap); i >= 0 {
			return Status{Analysed, r.findings[i].Message}
		}
	}
	return Status{State: Analysed}
}
