package oracle

// The methods here propose random pieces of a program, whether or not they fit.

// mapTypes lists what each construct allows, the likelier types more than once.
var mapTypes = map[construct][]mapType{
	target:     {mapTo, mapFrom, mapToFrom, mapToFrom, mapAlloc},
	targetData: {mapTo, mapFrom, mapToFrom, mapToFrom, mapAlloc},
	enterData:  {mapTo, mapTo, mapAlloc},
	exitData:   {mapFrom, mapFrom, mapRelease, mapDelete},
	update:     {mapTo, mapFrom},
}

func (g *generator) constant() int { return g.between(1, 9999) }

func (g *generator) span(p *place) span {
	n, half, k, tiles := index{n: 1}, index{half: 1}, g.between(1, 4), 0
	if p.inLoop {
		tiles = 4
	}
	return weighted(g.dice, []choice[span]{
		{20, whole},
		{3, span{index{one: 1}, n.plus(-1)}},
		{2, span{hi: half}},
		{2, span{half, n}},
		{1, span{hi: n.plus(-k)}},
		{1, span{index{one: k}, n}},
		{1, span{hi: index{one: k}}},
		{1, span{n.plus(-k), n}},
		{2, span{index{one: k}, index{one: k + g.between(1, 6)}}},
		{tiles, span{index{step: k}, index{step: k, one: k}}},
	})
}

func (g *generator) access(p *place) access {
	a := access{span: g.span(p), stride: 1, backward: g.chance(5), constant: g.constant()}
	if g.chance(3) {
		a.stride = 2
	}
	arrays := several(g.dice, pick(g.dice, 1, 1, 2, 2, 2, 3), p.arrays())
	if owner := arrays[0].owner; owner != nil && a.lo.n+a.lo.half+a.hi.n+a.hi.half > 0 && g.chance(50) {
		a.bound = owner
	}
	if g.chance(75) {
		a.written, a.adds, arrays = arrays[0], g.chance(35), arrays[1:]
	}
	for _, v := range arrays {
		o := operand{variable: v}
		if a.lo.one > 0 && a.hi != whole.hi {
			o.offset = g.between(-1, 1)
		}
		a.operands = append(a.operands, o)
	}
	a.counts = a.written == nil || (a.adds || len(a.operands) > 0) && g.chance(70)
	return a
}

// withUpdates may surround a statement with updates of what its access reads and writes.
func (g *generator) withUpdates(s statement, a access) block {
	fetch, publish := mapFrom, mapTo
	if _, isKernel := s.(directive); isKernel {
		fetch, publish = mapTo, mapFrom
	}
	updates := func(t mapType, v *variable, touched span) block {
		if g.chance(75) {
			return nil
		}
		it := item{section: section{variable: v, span: pick(g.dice, touched, whole)}, mapType: t}
		return block{directive{construct: update, items: []item{it}}}
	}
	var b block
	for _, o := range a.operands {
		b = append(b, updates(fetch, o.variable, a.shift(o.offset))...)
	}
	if a.adds {
		b = append(b, updates(fetch, a.written, a.span)...)
	}
	b = append(b, s)
	if a.written != nil {
		b = append(b, updates(publish, a.written, a.span)...)
	}
	return b
}

func (g *generator) item(c construct, s section) item {
	s.bare = s.span == whole && (s.storage == stack || s.isGlobal()) && g.chance(50)
	return item{section: s, mapType: pick(g.dice, mapTypes[c]...), always: c != update && g.chance(10), present: g.chance(7)}
}

// withOwner may put a member's record before it.
func (g *generator) withOwner(c construct, it item) []item {
	if it.owner == nil || c == update || g.chance(30) {
		return []item{it}
	}
	return []item{g.item(c, section{variable: it.owner}), it}
}

func (g *generator) kernel(p *place, a access) directive {
	d := directive{construct: target, kernel: a, when: g.ifClause(p)}
	d.parallel = weighted(g.dice, []choice[string]{{7, ""}, {2, " teams distribute parallel for"}, {1, " parallel for"}})
	add := func(v *variable, touched span, usual mapType) {
		if g.chance(45) {
			return
		}
		it := g.item(target, section{variable: v, span: pick(g.dice, touched, touched, whole, g.span(p))})
		if g.chance(60) {
			it.mapType = usual
		}
		d.items = append(d.items, g.withOwner(target, it)...)
	}
	for _, o := range a.operands {
		add(o.variable, a.shift(o.offset), mapTo)
	}
	switch {
	case a.adds:
		add(a.written, a.span, mapToFrom)
	case a.written != nil:
		add(a.written, a.span, mapFrom)
	}
	return d
}

func (g *generator) data(p *place, c construct) directive {
	d := directive{construct: c, when: g.ifClause(p), body: &block{}}
	variables := p.variables
	if c == update && g.chance(75) {
		variables = p.arrays()
	} else if c == update { // clang rejects an update of both a record and its member
		variables = p.filter(func(v *variable) bool { return v.storage != member })
	}
	for _, v := range several(g.dice, g.between(1, 3), variables) {
		s := section{variable: v, span: g.span(p)}
		for _, earlier := range p.sections {
			if earlier.variable == v && g.chance(40) {
				s = earlier
			}
		}
		for _, it := range g.withOwner(c, g.item(c, s)) {
			if !d.names(it.variable) {
				d.items = append(d.items, it)
			}
		}
	}
	return d
}

func (g *generator) condition(p *place) condition {
	if p.inLoop && g.chance(50) {
		return condition{negated: g.chance(50)}
	}
	return condition{pick(g.dice, g.unit.flags...), g.chance(25)}
}

func (g *generator) ifClause(p *place) *condition {
	if g.chance(4) {
		return new(g.condition(p))
	}
	return nil
}

// call passes the same part of each array. It is empty if the place lacks an argument.
func (g *generator) call(p *place, h *helper) block {
	n, half := index{n: 1}, index{half: 1}
	part := weighted(g.dice, []choice[span]{{12, whole}, {1, span{hi: half}}, {1, span{half, n}}, {1, span{index{one: 1}, n.plus(-1)}}})
	c := call{helper: h, length: part.hi.minus(part.lo)}
	arrays, records := several(g.dice, len(h.parameters), p.arrays()), p.filter((*variable).isRecord)
	for i, parameter := range h.parameters {
		switch {
		case parameter.isRecord() && len(records) > 0:
			c.arguments = append(c.arguments, argument{variable: records[0]})
		case !parameter.isRecord() && i < len(arrays):
			c.arguments = append(c.arguments, argument{arrays[i], part.lo})
		default:
			return nil
		}
	}
	return block{c}
}
