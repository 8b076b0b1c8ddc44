package oracle

import "slices"

func (d directive) run(m *machine) {
	if d.when != nil && !m.holds(*d.when) {
		d.runOnHost(m)
		return
	}
	var entries []entry
	for _, it := range d.items {
		entries = append(entries, m.entry(it))
	}
	if d.hasAliases(m) {
		m.find(unspecified, "a construct has two names for one array")
	}
	if m.stopped {
		return
	}
	switch d.construct {
	case enterData:
		m.enter(entries)
	case exitData:
		for _, e := range entries {
			m.exit(e)
		}
	case update:
		for _, e := range entries {
			m.update(e)
		}
	case targetData:
		m.during(entries, func() { d.body.run(m) })
	case target:
		entries = append(entries, d.implicitEntries(m)...)
		m.during(entries, func() { d.kernel.runIn(m, d.view(m, entries)) })
	}
}

func (d directive) runOnHost(m *machine) {
	switch {
	case d.construct == targetData:
		d.body.run(m)
	case d.construct == target && d.hasAliases(m):
		m.find(unspecified, "threads may race")
	case d.construct == target:
		d.kernel.run(m)
	}
}

func (m *machine) during(entries []entry, body func()) {
	if m.enter(entries); m.stopped {
		return
	}
	body()
	for _, e := range entries {
		e.present = false // it only applies on entry
		m.exit(e)
	}
}

func (d directive) names(v *variable) bool {
	return slices.ContainsFunc(d.items, func(it item) bool { return it.variable == v })
}

func (d directive) namesMemberOf(v *variable) bool {
	return slices.ContainsFunc(d.items, func(it item) bool { return it.owner == v })
}

func (d directive) hasAliases(m *machine) bool {
	variables := d.kernel.variables()
	for _, it := range d.items {
		variables = append(variables, it.variable)
	}
	names := map[*object]*variable{}
	for _, v := range variables {
		o := m.address(v).object
		if names[o] != nil && names[o] != v {
			return true
		}
		names[o] = v
	}
	return false
}

// implicitEntries maps the arrays and records that a kernel uses and no clause names.
func (d directive) implicitEntries(m *machine) []entry {
	var entries []entry
	for _, v := range d.kernel.variables() {
		if d.names(v) || v.storage == pointer || v.storage == member || v.storage == recordPointer {
			continue
		}
		e := m.entry(item{section: section{variable: v, bare: true}, mapType: mapToFrom})
		switch overlaps := e.overlaps(); {
		case len(overlaps) > 1:
			m.find(unspecified, "an implicit map of what is mapped in pieces")
		case len(overlaps) == 0 && v == d.kernel.bound && d.namesMemberOf(v):
			m.find(unspecified, "a kernel uses one member of a record, and maps only another")
		case len(overlaps) == 1:
			e.lo, e.hi = overlaps[0].lo, overlaps[0].hi
		}
		entries = append(entries, e)
	}
	return entries
}

func (d directive) view(m *machine, entries []entry) view {
	device := view{}
	for _, e := range entries {
		device[e.variable], _ = e.lookup()
	}
	for _, v := range d.kernel.variables() {
		switch at := m.address(v); {
		case v.storage == member:
			device[v] = m.follow(device[v.owner], at)
		case device[v] == nil:
			device[v] = m.translate(at)
		}
	}
	if bound := device[d.kernel.bound]; bound != nil && bound.values[0] == garbage {
		m.find(Hidden, "a kernel's bound is garbage")
	}
	return device
}

// translate finds the mapping behind a pointer that no clause names.
func (m *machine) translate(at address) *mapping {
	p, _ := entry{object: at.object, lo: at.offset, hi: at.offset + 1}.lookup()
	switch {
	case p != nil:
	case at.pointee != nil:
		m.find(unspecified, "compilers differ on whether mapping v->p[0:n] maps v->p")
	case len(at.mappings) > 1:
		m.find(unspecified, "a pointer could match several sections")
	case len(at.mappings) == 1 && at.mappings[0].base <= at.offset && at.offset < at.mappings[0].lo:
		p = at.mappings[0] // it is in what OpenMP calls the extended address range
	default:
		m.find(Hidden, "a kernel uses an unmapped pointer")
	}
	return p
}

// follow finds the mapping behind a record's pointer.
func (m *machine) follow(owner *mapping, at address) *mapping {
	if owner == nil || !slices.Contains(at.mappings, owner.attached) {
		m.find(Hidden, "a kernel follows a pointer that is not attached")
		return nil
	}
	return owner.attached
}
