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
	if slices.Equal(mapType(m.data), []string{"implicit"}) && strings.HasPrefix(m.data.Text("var_type"), "!fir.char") {
		flags = ir.To | ir.From // to OpenMP a character is no scalar, although flang copies it as one
	}
	if flags&ir.Delete != 0 {
		flags &^= ir.From // flang's own addition to a descriptor's data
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

// mapInfo raises one mapping, as an item that is not passed. If it is of a
// variable, members are the raised maps of its components.
func (f *function) mapInfo(construct *ir.Op, m mapping, members []*ir.Op) *ir.Op {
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
	if it.Hidden && m.parent != nil {
		it.Spelling = wayTo(it)
	}
	base := baseOf(it, f.value(root), e.value)
	if m.data != m.named || m.clause == "has_device_addr" {
		e = f.data(e)
	}
	begin, bytes := f.storage(construct, m, e)
	op := ir.NewOp(ir.MapInfo, f.loc, base, begin, bytes).Set("item", it)
	if it.Hidden && m.parent == nil && m.data == m.named && len(members) > 0 {
		it.Flags = 0 // it only holds its members together
		f.narrow(op, members)
	}
	f.append(op).AddResult(ir.MapType)
	f.unit.maps[op] = m.originals()
	return op
}

// wayTo names a descriptor on the way to a component. Flang gives it the component's name.
func wayTo(it *ir.Item) string {
	parts := strings.Split(it.Spelling, "%")
	for n := 2; n < len(parts); n++ {
		way := strings.Join(parts[:n], "%")
		if storage, known := ir.ParseDesignator(way, true).Follow(it.Variable.Type); known && storage.Named.Name == it.Type.Name {
			return way
		}
	}
	return it.Spelling
}

// baseOf returns the address of an item's variable. Where a subscript lies between
// that and the item's descriptor, no offsets lead there, so it returns the descriptor's.
func baseOf(it *ir.Item, variable, own *ir.Value) *ir.Value {
	storage, _ := it.Designator(true).Follow(it.Variable.Type)
	if it.Type.Shape == ir.DescriptorShape && slices.Contains(storage.Hops, ir.AnyOffset) {
		return own
	}
	return variable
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
