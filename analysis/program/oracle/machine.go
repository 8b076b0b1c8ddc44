package oracle

import "maps"

// value is what an element holds, and which store put it there.
type value struct {
	number int64
	store  int
}

var (
	undefined = value{}
	initial   = value{store: -1}
	garbage   = value{number: 0x5a5a5a5a, store: -2}
)

// object is an array, or a record, whose one element is its length.
type object struct {
	plain    []value // as it is without offloading
	host     []value
	mappings []*mapping
	pointee  *object // of a record
	onHeap   bool
}

type address struct {
	*object
	offset int
}

type frame struct {
	addresses  map[*variable]address
	n, counter int
}

// machine runs a program with and without offloading, in step.
type machine struct {
	frame
	length        int
	flags         map[*flag]bool
	stores        int
	sum, plainSum int64
	label         Label
	fault         string
	stopped       bool
}

// find notes a fault. Only a wrong value lets the program run on.
func (m *machine) find(label Label, fault string) {
	if label > m.label && !m.stopped {
		m.label, m.fault = label, fault
	}
	m.stopped = m.stopped || label > Wrong
}

func (m *machine) abort(fault string) {
	m.find(Wrong, fault)
	m.stopped = true
}

// start runs all but the end of main.
func (u *unit) start() *machine {
	m := &machine{frame: frame{addresses: map[*variable]address{}, n: u.length}, length: u.length, flags: map[*flag]bool{}}
	for _, f := range u.flags {
		m.flags[f] = f.initial
	}
	for _, v := range u.variables {
		if v.storage != member {
			m.addresses[v] = address{object: newObject(v.storage, u.length)}
		}
	}
	u.main.run(m)
	return m
}

func (u *unit) run() *machine {
	m := u.start()
	if m.stopped {
		return m
	}
	if m.label == Wrong && m.sum == m.plainSum {
		m.find(unspecified, "a wrong value leaves the result as it is")
	}
	for _, v := range u.variables {
		if o := m.address(v); o.onHeap && len(o.mappings) > 0 {
			m.find(Hidden, "mapped memory is freed")
		}
	}
	return m
}

func newObject(s storage, length int) *object {
	o, first := &object{onHeap: s == pointer}, undefined
	switch s {
	case record:
		o.pointee, length, first = newObject(pointer, length), 1, initial
	case static, declareTarget:
		first = initial
	}
	o.plain, o.host = filled(first, length), filled(first, length)
	if s == declareTarget {
		o.mappings = []*mapping{{hi: length, values: filled(first, length), count: 1, permanent: true}}
	}
	return o
}

func (m *machine) address(v *variable) address {
	if v.storage == member {
		return address{object: m.addresses[v.owner].pointee}
	}
	return m.addresses[v]
}

func (m *machine) holds(c condition) bool {
	if c.flag != nil {
		return m.flags[c.flag] != c.negated
	}
	return (m.counter%2 == 1) != c.negated
}

func (f frame) index(x index) int { return x.one + x.n*f.n + x.half*(f.n/2) + x.step*f.counter }

func (b block) run(m *machine) {
	for _, s := range b {
		if !m.stopped {
			s.run(m)
		}
	}
}

func (l loop) run(m *machine) {
	outer := m.counter
	for m.counter = 0; m.counter < l.count; m.counter++ {
		l.body.run(m)
	}
	m.counter = outer
}

func (b branch) run(m *machine) {
	if m.holds(b.condition) {
		b.then.run(m)
	} else {
		b.otherwise.run(m)
	}
}

func (c call) run(m *machine) {
	caller, callee := m.frame, frame{addresses: maps.Clone(m.addresses), n: m.index(c.length)}
	for i, a := range c.arguments {
		at := m.address(a.variable)
		at.offset += m.index(a.offset)
		callee.addresses[c.parameters[i]] = at
	}
	m.frame = callee
	c.body.run(m)
	m.frame = caller
}

func (s swap) run(m *machine) {
	m.addresses[s.a], m.addresses[s.b] = m.addresses[s.b], m.addresses[s.a]
}

func (t toggle) run(m *machine) { m.flags[t.flag] = !m.flags[t.flag] }
