package oracle

import "slices"

// mutations limits the search for one that gives a label.
const mutations = 60

// mutateInto makes one or two mistakes, each of which leaves the program with the
// wanted label. So a correct program gets mistakes too, but harmless ones.
func (g *generator) mutateInto(want Label) bool {
	return g.mutateOnce(want) && (g.chance(80) || g.mutateOnce(want))
}

func (g *generator) mutateOnce(want Label) bool {
	for range mutations {
		// Every statement is as likely as any other.
		var places []choice[*place]
		for _, p := range g.places {
			places = append(places, choice[*place]{len(*p.block), p})
		}
		p := weighted(g.dice, places)
		before := *p.block
		*p.block = g.mutant(p, g.IntN(len(before)))
		if g.unit.run().label == want {
			return true
		}
		*p.block = before
	}
	return false
}

// mutant returns a block with a mistake at one statement.
func (g *generator) mutant(p *place, i int) block {
	b := slices.Clone(*p.block)
	d, isDirective := b[i].(directive)
	switch {
	case isDirective && len(d.items) > 0 && g.chance(75):
		b[i] = g.mutantDirective(p, d)
	case isDirective && d.construct != target && d.construct != targetData && g.chance(70):
		b = slices.Delete(b, i, i+1)
	case i > 0 && g.chance(15):
		b[i-1], b[i] = b[i], b[i-1]
	case g.chance(10):
		b = slices.Insert(b, i, pick[statement](g.dice, g.access(p), g.data(p, enterData), g.data(p, update), toggle{g.unit.flags[0]}))
	}
	return b
}

func (g *generator) mutantDirective(p *place, d directive) directive {
	d.items = slices.Clone(d.items)
	i := g.IntN(len(d.items))
	switch it := &d.items[i]; {
	case g.chance(20) && (len(d.items) > 1 || d.construct == target):
		d.items = slices.Delete(d.items, i, i+1)
	case g.chance(25):
		it.span, it.bare = g.span(p), false
	case it.always && g.chance(50):
		it.always = false
	case g.chance(4):
		it.present = true
	case g.chance(5):
		d.when = new(g.condition(p))
	default:
		it.mapType = pick(g.dice, mapTypes[d.construct]...)
	}
	return d
}
