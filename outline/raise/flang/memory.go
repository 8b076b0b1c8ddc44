package flang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

func (f *function) allocation(op *ir.Op) *entity {
	t := f.resultType(op).element
	model := f.reshaped(&entity{typ: t.scalar()}, nil, f.segment(op, 0))
	given := f.indices(mlir.Segment(op, 1))
	for _, n := range t.extents {
		d := dimension{lower: f.index(1), extent: f.index(n)}
		if n == dynamic {
			d.extent, given = given[0], given[1:]
		}
		model.dims = append(model.dims, d)
	}
	if op.Has("fir.must_be_heap") {
		return f.like(model, f.malloc)
	}
	return f.like(model, f.alloc)
}

func (f *function) release(op *ir.Op) *entity {
	if address := f.get(op.Operands[0]).value; address.DefinedBy(ir.Alloc) == nil {
		f.call("free", address)
	}
	return nil
}

func (f *function) addressOf(op *ir.Op) *entity {
	symbol := op.Text("symbol")
	address := f.address(linkerName(symbol))
	if f.module == f.unit.device && isLinked(f.symbols.Lookup(symbol)) {
		address = f.load(f.address(symbol+linkSuffix), ir.Pointer, wordBytes)
	}
	e := f.unpack(address, f.resultType(op))
	if !strings.HasPrefix(symbol, "_Q") {
		e.variable = f.commonBlocks()[symbol]
	}
	return e
}

// declare keeps the address that it is given, so that a map and a later load name the same value.
func (f *function) declare(op *ir.Op) *entity {
	memory := op.Operands[0]
	e := f.reshaped(f.get(memory), f.segment(op, 1), f.segment(op, 2))
	name := variableName(op.Text("uniq_name"))
	if name == "" {
		return e
	}
	e.variable = f.unit.variable(name, f.declaredType(op), op.Loc)
	if e.held != nil {
		e.held = e.held.clone()
		e.held.variable = e.variable
	}
	if memory.DefinedBy("fir.alloca") != nil {
		e.value.Def.Set("variable", e.variable)
	}
	if e.value.Def == nil {
		e.value.Name = e.variable.Name
	}
	return e
}

func (m *module) declaredType(op *ir.Op) *ir.SourceType {
	t := m.types.of(op.Operands[0])
	if t.kind == pointerKind {
		t = t.element
	}
	if shape := mlir.Segment(op, 1); t.kind == arrayKind && len(shape) > 0 && shape[0].Def != nil {
		return t.withBounds(spellBounds(shape[0].Def))
	}
	return t.source()
}

func (f *function) loading(op *ir.Op) *entity { return f.read(f.get(op.Operands[0])) }

func (f *function) storing(op *ir.Op) *entity {
	content, e := f.get(op.Operands[0]), f.get(op.Operands[1])
	if op.Name == "fir.save_result" && (content.value == e.value || content.descriptor == e.value) {
		return nil // the callee has written it there
	}
	if op.Operands[1].DefinedBy("fir.alloca") != nil && e.typ.kind == boxKind && e.typ.attribute == "" {
		e.held, e.variable = content, content.variable
		return nil
	}
	if e.value.Name == "" && e.variable == nil && e.value.DefinedBy(ir.Alloc) != nil {
		// This may be a bound that flang saves for a kernel.
		e.value.Name = spell(op.Operands[0])
	}
	f.write(e, content)
	return nil
}

func fieldNamed(t *firType, name string) field {
	fields := t.layout().fields
	return fields[slices.IndexFunc(fields, func(m field) bool { return m.name == name })]
}

// The operand groups of hlfir.designate.
const (
	componentShapeGroup = 1 + iota
	subscriptGroup
	substringGroup
	resultShapeGroup
)

func (f *function) designate(op *ir.Op) *entity {
	e := f.get(op.Operands[0])
	subscripted := func(array *entity) *entity {
		if subscripts := mlir.Segment(op, subscriptGroup); len(subscripts) > 0 {
			return f.section(array, f.indices(subscripts), mlir.Integers(op.Get("is_triplet")))
		}
		return array
	}
	if name := op.Text("component"); name != "" {
		e = f.partOfEach(e, func(record *entity) *entity {
			return subscripted(f.reshaped(f.member(record, fieldNamed(record.typ, name)), f.segment(op, componentShapeGroup), nil))
		})
	} else {
		e = subscripted(e)
	}
	if bounds := f.indices(mlir.Segment(op, substringGroup)); len(bounds) > 0 {
		e = f.partOfEach(e, func(text *entity) *entity { return f.substring(text, bounds[0], bounds[1], f.resultType(op)) })
	}
	if imaginary, ok := mlir.Integer(op.Get("complex_part")); ok {
		e = f.partOfEach(e, func(z *entity) *entity { return f.follow(z, []*ir.Value{f.index(imaginary)}) })
	}
	if shape := f.segment(op, resultShapeGroup); shape != nil && len(shape.dims) == len(e.dims) {
		e = e.clone()
		for i, d := range shape.dims {
			if d.lower != nil {
				e.dims[i].lower = d.lower
			}
		}
	}
	return e
}

func (f *function) substring(text *entity, first, last *ir.Value, result *firType) *entity {
	one, width := f.index(1), f.index(text.typ.align)
	return &entity{
		value: f.offset(text.value, 0, f.sub(first, one), width), stored: true, typ: result.element.scalar(),
		size: f.mul(f.trips(first, last, one), width), variable: text.variable,
	}
}

// partOfEach returns a part of a scalar, or the array of that part of each element.
func (f *function) partOfEach(e *entity, part func(*entity) *entity) *entity {
	if len(e.dims) == 0 {
		return part(e)
	}
	element := func(position []*ir.Value) *entity { return part(f.nth(e, position)) }
	parts := element(slices.Repeat([]*ir.Value{f.index(1)}, len(e.dims))).clone()
	parts.dims, parts.element = f.reshaped(e, nil, nil).dims, element
	return parts
}

// section applies subscripts, of which a triplet takes three values.
func (f *function) section(e *entity, values []*ir.Value, isTriplet []int64) *entity {
	var dims []dimension
	var firsts, steps []*ir.Value
	for i, triplet := range isTriplet {
		firsts = append(firsts, values[0])
		if triplet == 0 {
			steps, values = append(steps, nil), values[1:]
			continue
		}
		dims = append(dims, dimension{f.index(1), f.trips(values[0], values[1], values[2]), f.mul(e.dims[i].stride, values[2])})
		steps, values = append(steps, values[2]), values[3:]
	}
	first := f.subscript(e, firsts)
	if len(dims) == 0 {
		return first
	}
	section := first.clone()
	section.dims = dims
	section.element = func(position []*ir.Value) *entity {
		subscripts := slices.Clone(firsts)
		for i, step := range steps {
			if step != nil {
				subscripts[i], position = f.add(firsts[i], f.mul(f.sub(position[0], f.index(1)), step)), position[1:]
			}
		}
		return f.subscript(e, subscripts)
	}
	return section
}

func (f *function) parentComponent(op *ir.Op) *entity {
	parent := field{typ: f.resultType(op).element.scalar()}
	return f.partOfEach(f.get(op.Operands[0]), func(record *entity) *entity { return f.member(record, parent) })
}

func (f *function) arrayCoordinate(op *ir.Op) *entity {
	if len(mlir.Segment(op, 2)) > 0 {
		return f.opaque(op)
	}
	return f.subscript(f.reshaped(f.get(op.Operands[0]), f.segment(op, 1), nil), f.indices(mlir.Segment(op, 3)))
}

func (f *function) coordinate(op *ir.Op) *entity {
	path := f.indices(op.Operands[1:])
	if fields := mlir.Integers(op.Get("field_indices")); len(fields) > 0 {
		given := path
		path = make([]*ir.Value, len(fields))
		for i, n := range fields {
			if n >= 0 {
				path[i] = f.index(n)
			} else {
				path[i], given = given[0], given[1:]
			}
		}
	}
	return f.follow(f.get(op.Operands[0]), path)
}

// follow walks into e by the numbers of fields and by indices that count from 0.
func (f *function) follow(e *entity, path []*ir.Value) *entity {
	for len(path) > 0 {
		if rank := len(e.dims); rank > 0 {
			var pairs []*ir.Value
			for i, d := range e.dims[:min(rank, len(path))] {
				pairs = append(pairs, path[i], d.stride)
			}
			e = &entity{value: f.offset(e.value, 0, pairs...), stored: true, typ: e.typ, size: e.size, variable: e.variable}
			path = path[min(rank, len(path)):]
			continue
		}
		n, _ := path[0].Constant()
		if e.typ.kind == recordKind {
			e = f.member(e, e.typ.layout().fields[n])
		} else { // a part of a complex number, or one character's code
			e = f.member(e, field{offset: n * e.typ.element.size, typ: e.typ.element})
		}
		path = path[1:]
	}
	return e
}
