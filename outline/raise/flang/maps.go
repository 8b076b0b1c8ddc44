package flang

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"omplens/outline/ir"
)

// implicitMember ends the name of a component that flang maps because a kernel uses it.
const implicitMember = ".implicit_map"

// mapping is one thing that a construct maps. Flang maps a descriptor and its
// data separately; here they are one, with the map type of the data.
type mapping struct {
	named  *ir.Op // the omp.map.info with the name
	data   *ir.Op // the one that holds the map type and the bounds; often the same
	parent *ir.Op // that of the variable, if this is a component
	clause string
}

// mappingsOf groups the operands of op's clauses. Components follow their variable.
func mappingsOf(op *ir.Op, clauses ...string) []mapping {
	isMember := map[*ir.Value]bool{}
	for _, name := range clauses {
		for _, v := range clause(op, name) {
			for _, member := range clause(v.Def, "members") {
				isMember[member] = true
			}
		}
	}
	var mappings []mapping
	for _, name := range clauses {
		for _, v := range clause(op, name) {
			if !isMember[v] {
				mappings = append(mappings, variableMappings(v.Def, name)...)
			}
		}
	}
	return mappings
}

func variableMappings(variable *ir.Op, name string) []mapping {
	members := clause(variable, "members")
	data := map[*ir.Value]*ir.Op{} // by the address of the descriptor
	for _, member := range members {
		if len(clause(member.Def, "pointer")) > 0 {
			data[member.Def.Operands[0]] = member.Def
		}
	}
	mappings := []mapping{{named: variable, data: cmp.Or(data[variable.Operands[0]], variable), clause: name}}
	for _, member := range members {
		if m := member.Def; len(clause(m, "pointer")) == 0 {
			mappings = append(mappings, mapping{named: m, data: cmp.Or(data[m.Operands[0]], m), parent: variable, clause: name})
		}
	}
	return mappings
}

func (m mapping) name() string { return m.named.Text("name") }

func (m mapping) originals() []*ir.Op { return slices.Compact([]*ir.Op{m.named, m.data}) }

// mapType returns the words of a map type such as #omp<clause_map_flags to|from>.
func mapType(info *ir.Op) []string {
	_, words, _ := strings.Cut(strings.TrimSuffix(info.Text("map_type"), ">"), " ")
	return strings.Split(words, "|")
}

var mapFlags = map[string]ir.MapFlags{
	"to": ir.To, "from": ir.From, "always": ir.Always, "del": ir.Delete, "present": ir.Present, "return_param": ir.UseDevice,
}

func (m mapping) flags() ir.MapFlags {
	var flags ir.MapFlags
	for _, word := range mapType(m.data) {
		flags |= mapFlags[word]
	}
	if flags&ir.Delete != 0 {
		flags &^= ir.From // flang's own addition to a descriptor's data
	}
	if m.data.Has("mapper_id") {
		flags |= ir.Mapper
	}
	return flags
}

// hidden reports whether the map is there only for the sake of another.
func (m mapping) hidden() bool {
	switch {
	case m.name() == "":
		return true
	case m.parent != nil:
		// An allocatable on the way to a component is mapped with no type at all.
		return mapType(m.data)[0] == "none" && !strings.HasSuffix(m.name(), implicitMember)
	}
	listed := slices.ContainsFunc(clause(m.named, "members"), func(member *ir.Value) bool {
		name := member.Def.Text("name")
		return name != "" && !strings.HasSuffix(name, implicitMember)
	})
	return listed && (integer(m.named, "partial_map") != 0 || mapType(m.data)[0] == "none" || m.data != m.named)
}

// mapInfo raises one mapping, as an item that is not passed.
func (f *function) mapInfo(m mapping) *ir.Op {
	root := cmp.Or(m.parent, m.named).Operands[0]
	e := f.get(m.named.Operands[0])
	it := &ir.Item{
		Spelling: f.types.itemSpelling(m.name()), Variable: f.get(root).variable, Type: f.itemType(m),
		Flags: m.flags(), Capture: ir.NotPassed, Hidden: m.hidden(),
		Implicit: slices.Contains(mapType(m.data), "implicit") || strings.HasSuffix(m.name(), implicitMember),
	}
	it.Spelling = cmp.Or(it.Spelling, e.name(), e.value.Name, "extent")
	if it.Variable == nil {
		it.Variable = &ir.Variable{Name: it.Spelling, Type: it.Type}
	}
	if m.name() != "" {
		agreeOnName(it)
	}
	if m.data != m.named {
		e = f.read(e)
	}
	begin, bytes := f.storage(e, clause(m.data, "bounds"))
	op := f.emit(ir.MapInfo, f.value(root), begin, bytes).Set("item", it)
	op.AddResult(ir.MapType)
	f.unit.maps[op] = m.originals()
	return op
}

// agreeOnName makes an item and its variable start alike. The variable has the
// user's letter case, but only the item has a name that a USE statement gave.
func agreeOnName(it *ir.Item) {
	end := strings.IndexAny(it.Spelling+"%", "(%")
	if name := it.Variable.Name; strings.EqualFold(it.Spelling[:end], strings.Trim(name, "/")) {
		it.Spelling = name + it.Spelling[end:]
	} else if end > 0 {
		it.Variable.Name = it.Spelling[:end]
	}
}

func (f *function) itemType(m mapping) *ir.SourceType {
	address := m.named.Operands[0]
	e, t := f.get(address), f.types.of(address).element
	switch {
	case m.parent != nil && e.held != nil:
		// Flang made the descriptor; the component has none.
		return componentType(t.element, e.held)
	case m.parent != nil && t.kind == arrayKind:
		return componentType(t, e)
	case m.parent != nil || e.variable == nil:
	case (e.variable.Type.Shape == ir.DescriptorShape) == (t.kind == boxKind):
		return e.variable.Type
	}
	return t.source()
}

// componentType adds to an array's type the lower bounds, which only its entity has.
func componentType(t *firType, e *entity) *ir.SourceType {
	if t.kind != arrayKind {
		return t.source()
	}
	bounds := make([]string, len(t.extents))
	for i, n := range t.extents {
		lower, _ := e.dims[i].lower.Constant()
		bounds[i] = strings.TrimPrefix(fmt.Sprintf("%d:%d", lower, lower+n-1), "1:")
	}
	return t.withBounds(bounds)
}

// storage returns where the mapped part of e begins, and its size. Bounds count from 0.
func (f *function) storage(e *entity, bounds []*ir.Value) (begin, bytes *ir.Value) {
	if len(bounds) != len(e.dims) {
		return e.value, f.bytes(e)
	}
	var pairs []*ir.Value
	bytes = f.elementBytes(e)
	for i, b := range bounds {
		lower, upper := f.indices(clause(b.Def, "lower"))[0], f.indices(clause(b.Def, "upper"))[0]
		pairs, bytes = append(pairs, lower, e.dims[i].stride), f.mul(bytes, f.trips(lower, upper, f.index(1)))
	}
	return f.offset(e.value, 0, pairs...), bytes
}

// construct builds a launch or a data construct from raised maps.
func (f *function) construct(name string, op *ir.Op, maps []*ir.Op) *ir.Op {
	raised := f.emit(name)
	for _, m := range maps {
		raised.Operands = append(raised.Operands, m.Result())
	}
	if op.Has("nowait") {
		raised.Set("nowait", ir.Unit{})
	}
	return raised
}

// moveData builds a data construct under its if clause, and returns it.
func (f *function) moveData(name string, op *ir.Op, mappings []mapping) (raised *ir.Op) {
	f.when(f.condition(op), func() {
		maps := make([]*ir.Op, len(mappings))
		for i, m := range mappings {
			maps[i] = f.mapInfo(m)
		}
		raised = f.construct(name, op, maps)
		f.unit.Attach(raised)
	})
	return raised
}

func (f *function) dataMotion(op *ir.Op) *entity {
	f.moveData(op.Name, op, mappingsOf(op, "map"))
	return nil
}

func (f *function) targetData(op *ir.Op) *entity {
	f.pairs++
	pair := ir.Int(f.pairs)
	mappings := mappingsOf(op, "map", "use_device_addr", "use_device_ptr")
	// Flang maps the descriptor of each use_device item by itself as well.
	mappings = slices.DeleteFunc(mappings, func(m mapping) bool {
		return m.parent == nil && m.data == m.named && m.clause == "map" && f.get(m.named.Operands[0]).typ.kind == boxKind
	})
	f.moveData(ir.EnterData, op, mappings).Set("pair", pair)
	for _, name := range []string{"use_device_addr", "use_device_ptr"} {
		for i, arg := range clauseArguments(op, name) {
			f.entities[arg] = f.argument(f.get(clause(op, name)[i].Def.Operands[0]), arg)
		}
	}
	f.inline(op.Regions[0])
	f.moveData(ir.ExitData, op, nil).Set("pair", pair)
	return nil
}

// argument returns a mapped variable as a region's argument stands for it.
func (f *function) argument(e *entity, arg *ir.Value) *entity {
	if f.types.of(arg).kind == boxKind && e.typ.kind == boxKind {
		return f.read(e)
	}
	return e
}
