package oracle

import "slices"

// view is the memory that each variable leads to in a kernel. The host's is nil.
type view map[*variable]*mapping

// variables lists what the access names, each once, records before their members.
func (a access) variables() []*variable {
	var all []*variable
	add := func(v *variable) {
		if v != nil && !slices.Contains(all, v) {
			all = append(all, v)
		}
	}
	add(a.bound)
	for _, o := range append([]operand{{variable: a.written}}, a.operands...) {
		if o.variable != nil {
			add(o.owner)
			add(o.variable)
		}
	}
	return all
}

func (a access) run(m *machine) { a.runIn(m, nil) }

func (a access) runIn(m *machine, device view) {
	bounds := m.frame
	if a.bound != nil {
		bounds.n = m.length
	}
	lo, hi := bounds.index(a.lo), bounds.index(a.hi)
	if lo >= hi {
		m.find(unspecified, "an empty loop")
	}
	for done := 0; done < hi-lo && !m.stopped; done += a.stride {
		if a.backward {
			a.step(m, device, hi-1-done)
		} else {
			a.step(m, device, lo+done)
		}
	}
}

func (a access) step(m *machine, device view, i int) {
	actual, plain := int64(a.constant), int64(a.constant)
	load := func(v *variable, i int) {
		got, want := m.element(device, v, i)
		m.checkLoad(*got, *want, device != nil)
		actual, plain = actual+got.number, plain+want.number
	}
	for _, o := range a.operands {
		load(o.variable, i+o.offset)
	}
	if a.adds {
		load(a.written, i)
	}
	if a.written != nil {
		m.stores++
		got, want := m.element(device, a.written, i)
		*got, *want = value{actual, m.stores}, value{plain, m.stores}
	}
	if a.counts {
		m.sum, m.plainSum = m.sum+actual, m.plainSum+plain
	}
}

// element returns where v[i] is with offloading, and where it is without.
func (m *machine) element(device view, v *variable, i int) (actual, plain *value) {
	at := m.address(v)
	i += at.offset
	switch on := device[v]; {
	case i < 0 || i >= len(at.plain):
		m.find(unspecified, "an access past the allocation")
	case device == nil:
		return &at.host[i], &at.plain[i]
	case !on.contains(i, i+1):
		m.find(Hidden, "a kernel goes past the section")
	default:
		return &on.values[i-on.lo], &at.plain[i]
	}
	return new(value), new(value)
}

func (m *machine) checkLoad(got, want value, onDevice bool) {
	switch {
	case want == undefined:
		m.find(unspecified, "a read of what was never written")
	case got.store == want.store:
	case got == garbage && onDevice:
		m.find(Wrong, "a kernel reads garbage")
	case got == garbage:
		m.find(Wrong, "the host reads garbage")
	case onDevice:
		m.find(Wrong, "a kernel reads a stale value")
	default:
		m.find(Wrong, "the host reads a stale value")
	}
}
