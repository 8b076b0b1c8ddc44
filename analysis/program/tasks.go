package program

import (
	"slices"

	"omplens/analysis/effect"
)

// task is a nowait construct that may still be running. Its effects are applied
// at once, and kept so that whatever does not wait for it can be caught.
type task struct {
	dependences []dependence
	after       []*task // those that it waits for, directly or not
	uses        []use
}

// mostTasks limits those that are remembered.
const mostTasks = 64

type dependence struct {
	address value // with no object, it may be anything
	out     bool
}

// use is a read or a write of one copy of an object.
type use struct {
	obj *object
	span
	device, write, atomic bool
	clause                *clause
}

func (m *machine) conflicts(a, b dependence) bool {
	if a.address.obj == nil || b.address.obj == nil || a.address.obj.stands != nil || b.address.obj.stands != nil || a.address.obj.kind == anywhere {
		return true
	}
	distance, constant := a.address.n.Sub(b.address.n).Constant()
	return (a.out || b.out) && a.address.obj == b.address.obj && (!constant || distance == 0)
}

// awaited returns the tasks that the pending dependences wait for.
func (m *machine) awaited(s *state) []*task {
	var tasks []*task
	for _, t := range s.tasks {
		if slices.ContainsFunc(t.dependences, func(theirs dependence) bool {
			return slices.ContainsFunc(m.offload.dependences, func(ours dependence) bool { return m.conflicts(ours, theirs) })
		}) {
			tasks = append(append(tasks, t), t.after...)
		}
	}
	return slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return !slices.Contains(tasks, t) })
}

// wait ends the tasks that the pending dependences name, or with none all.
func (m *machine) wait(s *state) {
	if len(m.offload.dependences) == 0 {
		s.tasks = nil
	}
	done := m.awaited(s)
	s.tasks = slices.DeleteFunc(slices.Clone(s.tasks), func(t *task) bool { return slices.Contains(done, t) })
	m.offload.dependences = nil
}

// schedule orders a construct after the tasks that it depends on.
func (m *machine) schedule(s *state, c *effect.Construct) {
	if c.Nowait {
		m.offload.after = m.awaited(s)
		m.offload.task = &task{dependences: m.offload.dependences, after: m.offload.after}
	} else if len(m.offload.dependences) > 0 {
		m.wait(s)
	}
}

// useInTask checks a construct's use, and keeps it if the construct is nowait.
func (m *machine) useInTask(s *state, u use, step Step) {
	m.checkTasks(s, u, step)
	if t := m.offload.task; t != nil {
		t.uses = append(t.uses, u)
	}
}

// checkTasks reports a use that races with a task that nothing has waited for.
func (m *machine) checkTasks(s *state, u use, step Step) {
	for _, t := range s.tasks {
		if slices.Contains(m.offload.after, t) {
			continue
		}
		for _, other := range t.uses {
			if other.obj != u.obj || other.device != u.device || !u.write && !other.write || u.atomic && other.atomic {
				continue
			}
			overlap := m.overlap(u.span, other.span)
			isAll := func(a span) bool { return len(a.levels) == 0 && u.obj.sized && m.isAll(a, u.obj) }
			if overlap == yes || overlap == maybe && (isAll(u.span) || isAll(other.span)) {
				f := other.clause.fault(MissingWait, Plain, "")
				f.Witness = []Step{step}
				m.report(s, u.obj, s.assumed, f)
				return
			}
		}
	}
}
