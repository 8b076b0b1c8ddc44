package oracle

import (
	"fmt"
	"slices"
)

const (
	attempts   = 25 // to fit one statement in
	mostNested = 3
)

type generator struct {
	dice
	unit   *unit
	places []*place // every block so far
	named  int      // helpers
}

// place is a block, and what a statement in it may use.
type place struct {
	*block
	variables []*variable
	sections  []section // that directives have named
	inLoop    bool
	depth     int
}

func (p *place) filter(keep func(*variable) bool) []*variable {
	return slices.DeleteFunc(slices.Clone(p.variables), func(v *variable) bool { return !keep(v) })
}

func (p *place) arrays() []*variable {
	return p.filter(func(v *variable) bool { return !v.isRecord() })
}

func newRecord(name string, s storage, selector string) []*variable {
	owner := &variable{name: name, storage: s, length: name + selector + "n"}
	return []*variable{owner, {name: name + selector + "p", storage: member, owner: owner}}
}

func newGenerator(d dice) *generator {
	u := &unit{element: pick(d, "double", "double", "unsigned", "long"), length: pick(d, 16, 20, 25, 32, 48)}
	u.flags = []*flag{{"@fast", d.chance(60)}, {"@check", d.chance(60)}}
	for _, name := range []string{"a", "b", "c", "d"}[:d.between(2, 4)] {
		v := &variable{name: name, storage: weighted(d, []choice[storage]{{6, pointer}, {3, stack}, {2, declareTarget}, {1, static}})}
		if v.isGlobal() {
			v.name = prefixMark + name
		}
		u.variables = append(u.variables, v)
	}
	if d.chance(35) {
		u.variables = append(u.variables, newRecord(recordName, record, ".")...)
	}
	return &generator{dice: d, unit: u, places: []*place{{block: &u.main, variables: u.variables}}}
}

// grow writes a correct program.
func (g *generator) grow() {
	main := g.places[0]
	for _, v := range main.arrays() {
		if g.chance(85) {
			g.try(main, access{span: whole, stride: 1, written: v, constant: g.constant()})
		}
	}
	for range g.IntN(3) {
		g.addData(main, enterData)
	}
	g.fill(main, g.between(3, 8))
	for _, v := range main.arrays() {
		g.unmap(main, v)
		g.retry(main, func() block {
			read := access{span: g.span(main), stride: 1, operands: []operand{{variable: v}}, counts: true}
			return g.withUpdates(read, read)
		})
	}
	for _, v := range main.filter((*variable).isRecord) {
		g.unmap(main, v)
	}
}

// try appends statements to a block if the program stays correct.
func (g *generator) try(p *place, statements ...statement) bool {
	before := *p.block
	*p.block = slices.Concat(before, statements)
	if g.unit.start().label != Correct {
		*p.block = before
		return false
	}
	for _, s := range statements {
		if d, ok := s.(directive); ok {
			for _, it := range d.items {
				p.sections = append(p.sections, it.section)
			}
		}
	}
	return true
}

func (g *generator) retry(p *place, propose func() block) bool {
	for range attempts {
		if g.try(p, propose()...) {
			return true
		}
	}
	return false
}

func (g *generator) fill(p *place, count int) {
	nested := max(0, mostNested-p.depth)
	for range count {
		weighted(g.dice, []choice[func(*place)]{
			{24, g.addKernel}, {12, g.addHostAccess}, {4, g.addSwap}, {1, g.addToggle},
			{5, func(p *place) { g.addData(p, enterData) }},
			{4, func(p *place) { g.addData(p, exitData) }},
			{3, func(p *place) { g.addData(p, update) }},
			{3 * nested, g.addRegion}, {3 * nested, g.addCall}, {2 * nested, g.addLoop}, {nested, g.addBranch},
		})(p)
	}
}

// nest fills a block that is already part of the program.
func (g *generator) nest(outer place, b *block) {
	inner := &place{b, outer.variables, slices.Clone(outer.sections), outer.inLoop, outer.depth + 1}
	g.places = append(g.places, inner)
	g.fill(inner, g.between(1, 4-inner.depth/2))
}

func (g *generator) addKernel(p *place) {
	kernel := g.access(p)
	g.retry(p, func() block { return g.withUpdates(g.kernel(p, kernel), kernel) })
}

func (g *generator) addHostAccess(p *place) {
	a := g.access(p)
	g.retry(p, func() block { return g.withUpdates(a, a) })
}

func (g *generator) addData(p *place, c construct) {
	g.retry(p, func() block { return block{g.data(p, c)} })
}

func (g *generator) addRegion(p *place) {
	var d directive
	if g.retry(p, func() block { d = g.data(p, targetData); return block{d} }) {
		g.nest(*p, d.body)
	}
}

func (g *generator) addSwap(p *place) {
	if two := several(g.dice, 2, p.filter(func(v *variable) bool { return v.storage == pointer })); len(two) == 2 {
		g.try(p, swap{two[0], two[1]})
	}
}

func (g *generator) addToggle(p *place) { g.try(p, toggle{pick(g.dice, g.unit.flags...)}) }

func (g *generator) addLoop(p *place) {
	l, inner := loop{g.between(2, 5), &block{}}, *p
	inner.inLoop = true
	g.try(p, l)
	g.nest(inner, l.body)
}

func (g *generator) addBranch(p *place) {
	b := branch{g.condition(p), &block{}, &block{}}
	g.try(p, b)
	g.nest(*p, b.then)
	if g.chance(40) {
		g.nest(*p, b.otherwise)
	}
}

// addCall calls a finished helper, so there is no recursion, or else a new one.
func (g *generator) addCall(p *place) {
	if len(g.unit.helpers) > 0 && g.chance(50) && g.retry(p, func() block { return g.call(p, pick(g.dice, g.unit.helpers...)) }) {
		return
	}
	g.named++
	h := &helper{name: fmt.Sprint(prefixMark, "step", g.named)}
	inner := place{variables: p.filter((*variable).isGlobal), depth: p.depth}
	for _, name := range []string{"x", "y"}[:g.between(1, min(2, len(p.arrays())))] {
		h.parameters = append(h.parameters, &variable{name: name, storage: pointer})
	}
	inner.variables = append(inner.variables, h.parameters...)
	if len(p.filter((*variable).isRecord)) > 0 && g.chance(50) {
		v := newRecord(recordPointerName, recordPointer, "->")
		h.parameters, inner.variables = append(h.parameters, v[0]), append(inner.variables, v...)
	}
	g.try(p, g.call(p, h)...)
	g.nest(inner, &h.body)
	g.unit.helpers = append(g.unit.helpers, h)
}

// unmap ends every mapping of one of main's variables.
func (g *generator) unmap(main *place, v *variable) {
	for {
		mappings := g.unit.start().address(v).mappings
		if len(mappings) == 0 || mappings[0].permanent {
			return
		}
		p := mappings[0]
		it := item{section: section{variable: v, span: span{g.spell(p.lo), g.spell(p.hi)}}, mapType: pick(g.dice, mapFrom, mapFrom, mapRelease, mapDelete)}
		if p.count > 2 {
			it.mapType = mapDelete
		}
		g.try(main, directive{construct: exitData, items: []item{it}})
	}
}

// spell returns an index of main's as a person would write it.
func (g *generator) spell(i int) index {
	switch n := g.unit.length; {
	case i >= n-4:
		return index{n: 1, one: i - n}
	case i == n/2:
		return index{half: 1}
	}
	return index{one: i}
}
