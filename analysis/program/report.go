package program

import (
	"slices"

	"omplens/outline/ir"
)

// fault is a Fault and the object that it is in.
type fault struct {
	Fault
	obj *object
}

// report adds a fault that happens on a path with some assumptions. One cause
// gives one finding, so an object's first fault is its only one.
func (m *machine) report(s *state, o *object, when *assumption, f Fault) {
	// This run follows one side of a branch by force. Another undecided branch may exclude that side.
	for a := range when.since(0) {
		if m.departed != 0 && a.born > m.departed || a.library && m.frame != nil && m.frame.Library {
			return
		}
	}
	mem := s.read(o)
	for _, p := range mem.mappings {
		p.creator.faulty = true
	}
	if f.Item != nil && m.clauses[f.Item] != nil {
		m.clauses[f.Item].faulty = true
	}
	m.spoilt[o] = true
	if slices.ContainsFunc(m.faults, func(other fault) bool { return other.obj == o || other.At == f.At && other.Name == f.Name }) {
		return
	}
	if f.HostWrites = mem.written || o.site.unit == nil; f.Use == nil && m.frame != nil {
		f.Use = m.site().way(m.frame.calls())
	}
	if c := mem.missed; c != nil && c.wouldMend(f.Kind) {
		masked := f
		f, c.faulty = c.fault(NotPresent, Plain, ""), true
		f.Witness, f.Masked, f.element = masked.Witness, &masked, masked.element
	}
	m.faults = append(m.faults, fault{f, o})
}

// wouldMend reports whether an item that found its data unmapped was meant to prevent a fault.
func (c *clause) wouldMend(kind Kind) bool {
	switch kind {
	case StaleHostRead:
		return c.Item.Flags&ir.From != 0
	case StaleDeviceRead, UninitializedDeviceRead:
		return c.Item.Flags&ir.To != 0
	case UnmappedPointer:
		return c.Item.Flags&ir.UseDevice != 0
	default:
		return false
	}
}

// finish closes the books of a run that has ended in s, or nowhere if s is nil.
func (m *machine) finish(s *state) {
	defer m.gather()
	for e := range m.ran {
		// Where a run was cut short, or its data is wrong, nothing can be called wasted.
		if m.spoilt[e.obj] {
			e.faulty = true
		} else if m.stop != running || s == nil && !m.whole {
			e.used, e.needed = true, [2]bool{true, true}
		}
	}
	if s == nil {
		return
	}
	for mem := range s.all() {
		if !m.whole {
			m.excuse(mem)
			continue
		}
		for _, p := range mem.mappings {
			if !p.permanent() && !mem.uncertain && !mem.obj.hasAliases() && !m.spoilt[mem.obj] && m.variant.at < 0 {
				m.faults = append(m.faults, fault{p.creator.fault(LeakedMapping, AtExit, ""), mem.obj})
			}
		}
	}
}

// ran is an item that has run on an object.
type ran struct {
	*clause
	obj *object
}
