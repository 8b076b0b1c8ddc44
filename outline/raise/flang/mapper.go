package flang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// mapList is the maps of one construct: one for each of its mappings, and then
// those of the components that go with them.
type mapList struct {
	maps   []*ir.Op
	owners map[*ir.Op]*ir.Op // the map that each such component goes with
	// unsure are the variables of which only the directive tells whether they are
	// listed themselves, or are there for their components.
	unsure []*ir.Item
}

func (f *function) mapList(construct *ir.Op, mappings []mapping) *mapList {
	list := &mapList{maps: make([]*ir.Op, len(mappings)), owners: map[*ir.Op]*ir.Op{}}
	// A record's extent depends on its members, which follow it.
	var members []*ir.Op
	for i, m := range slices.Backward(mappings) {
		list.maps[i] = f.mapInfo(construct, m, members)
		if members = append(members, list.maps[i]); m.parent == nil {
			members = nil
		}
		if it := list.maps[i].Item(); it.Hidden && m.parent == nil && m.name() != "" && m.data != m.named {
			it.Hidden, list.unsure = false, append(list.unsure, it)
		}
	}
	for i, m := range mappings {
		data := f.get(m.named.Operands[0])
		if m.data != m.named {
			data = f.read(data)
		}
		// Flang gives an update no mapper, although the same components go with it.
		switch it := list.maps[i].Item(); {
		case it.Hidden, data.typ.kind != recordKind, slices.Contains(list.unsure, it):
		case m.data.Has("mapper_id"), construct.Name == ir.Update:
			(&expansion{f, list, construct, list.maps[i]}).expand(it, data, m.data.Text("mapper_id"))
		case m.parent != nil && data.typ.allocates():
			it.Flags |= ir.Mapper // OpenMP maps a component's own components, and flang does not
		}
	}
	return list
}

// attach joins the construct to its directive.
func (list *mapList) attach(u *Unit, construct *ir.Op) {
	u.Attach(construct)
	for _, it := range list.unsure {
		if it.Clause == "" {
			it.Hidden, it.Flags = true, it.Flags&ir.To // flang copies it in with them
		}
	}
	if construct.Name == ir.Update {
		// It maps nothing, so nothing needs to be held together.
		construct.Operands = slices.DeleteFunc(construct.Operands, func(v *ir.Value) bool { return v.Def.Item().Hidden })
	}
	for component, owner := range list.owners {
		component.Item().Range, u.maps[component] = owner.Item().Range, u.maps[owner]
	}
}

// expansion adds what a mapper maps beside one item of a construct.
type expansion struct {
	*function
	list      *mapList
	construct *ir.Op
	owner     *ir.Op
}

// expand is for the item whole, whose storage is data. Where the components have
// no fixed number, it marks the owner as one that a mapper decides.
func (x *expansion) expand(whole *ir.Item, data *entity, symbol string) {
	mapper := x.symbols.Lookup(symbol)
	declared := mapper != nil && slices.ContainsFunc(mapper.Body().Entry().Ops, func(op *ir.Op) bool { return op.Text("uniq_name") != "" })
	switch {
	case !declared && !data.typ.allocates():
		return
	case len(data.dims) > 0 || x.unrolling[data.typ]:
		x.owner.Item().Flags |= ir.Mapper
		return
	}
	x.unrolling[data.typ] = true
	defer delete(x.unrolling, data.typ)
	if declared {
		x.declaredComponents(whole, data, mapper)
	} else {
		x.allocatableComponents(whole, data)
	}
}

// allocatableComponents is the mapper that OpenMP predefines.
func (x *expansion) allocatableComponents(whole *ir.Item, record *entity) {
	for _, m := range record.typ.layout().fields {
		if !m.typ.allocates() {
			continue
		}
		it, data := x.component(whole, "%"+lastComponent(m.name), m.typ.source()), x.member(record, m)
		if m.parent {
			it.Spelling = whole.Spelling
		}
		if m.typ.kind == boxKind {
			descriptor := data.value
			data = x.read(data)
			x.add(it, descriptor, data.value, x.bytes(data))
			if data.typ.allocates() {
				// Its own components exist only if it is allocated.
				x.owner.Item().Flags |= ir.Mapper
			}
			continue
		}
		x.expand(it, data, "")
	}
}

// declaredComponents follows a mapper of the user's, if that maps the whole record and some components.
func (x *expansion) declaredComponents(whole *ir.Item, record *entity, mapper *ir.Op) {
	body := mapper.Body().Entry()
	mappings := mappingsOf(body.Terminator(), "map")
	const both = ir.To | ir.From
	if len(mappings) == 0 || mappings[0].hidden() || mappings[0].flags()&both != both || slices.ContainsFunc(mappings[1:], func(m mapping) bool {
		return m.parent == nil || m.hidden() || m.data.Has("mapper_id")
	}) {
		x.owner.Item().Flags |= ir.Mapper
		return
	}
	loc := x.loc
	x.entities[body.Args[0]] = record
	x.sequence(body.Ops[:len(body.Ops)-1])
	x.loc = loc
	for _, m := range mappings[1:] {
		if m.data == m.named {
			continue // it lies in the record
		}
		spelling := x.types.itemSpelling(m.name())
		it := x.component(whole, spelling[strings.IndexByte(spelling, '%'):], x.itemType(m))
		it.Flags = it.Flags&^(both&^m.flags()) | m.flags()&ir.Always
		descriptor := x.get(m.named.Operands[0])
		begin, bytes := x.storage(x.construct, m, x.read(descriptor))
		x.add(it, descriptor.value, begin, bytes)
	}
}

func (*expansion) component(whole *ir.Item, suffix string, t *ir.SourceType) *ir.Item {
	return &ir.Item{
		Spelling: whole.Spelling + suffix, Variable: whole.Variable, Type: t,
		Flags: whole.Flags &^ ir.Mapper, Capture: ir.NotPassed, Implicit: true,
	}
}

// add maps a component, unless the construct lists it itself.
func (x *expansion) add(it *ir.Item, descriptor, begin, bytes *ir.Value) {
	if slices.ContainsFunc(x.list.maps, func(m *ir.Op) bool { return strings.EqualFold(m.Item().Name(true), it.Name(true)) }) {
		return
	}
	op := x.emit(ir.MapInfo, baseOf(it, x.owner.Operands[0], descriptor), begin, bytes).Set("item", it)
	op.AddResult(ir.MapType)
	x.list.maps, x.list.owners[op] = append(x.list.maps, op), x.owner
}
