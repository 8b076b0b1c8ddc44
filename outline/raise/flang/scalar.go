package flang

import (
	"slices"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

func (f *function) literal(op *ir.Op) *entity {
	t := f.resultType(op)
	if n, ok := mlir.Integer(op.Get("value")); ok && t.kind == integerKind {
		return &entity{value: f.constant(n, t.raised), typ: t}
	}
	return &entity{value: f.emit(ir.Constant).Set("text", ir.String(op.Get("value").MLIR())).AddResult(t.raised), typ: t}
}

// zero is for a value that depends on no data.
func (f *function) zero(op *ir.Op) *entity {
	t := f.resultType(op)
	switch {
	case t.inRegister():
		return f.unpack(f.constant(0, t.raised), t)
	case t.kind == boxKind:
		e := f.at(f.constant(0, ir.Pointer), t.element)
		e.descriptor = e.value
		return e
	}
	e := f.at(f.alloc(f.index(t.bytes())), t)
	f.emit(ir.Fill, e.value, f.index(0), f.bytes(e))
	return e
}

func calculates(name string) meaning {
	return func(f *function, op *ir.Op) *entity {
		return &entity{value: f.arithmetic(name, f.value(op.Operands[0]), f.value(op.Operands[1])), typ: f.resultType(op)}
	}
}

func computes(operator string) meaning {
	return func(f *function, op *ir.Op) *entity {
		f.results(op, f.emit(ir.Compute, f.values(op.Operands)...).Set("operator", ir.String(operator)))
		return nil
	}
}

// The predicates of arith.cmpi and arith.cmpf, by number, without their
// signedness and their treatment of NaN.
var (
	integerPredicates = []string{"eq", "ne", "lt", "le", "gt", "ge", "lt", "le", "gt", "ge"}
	realPredicates    = []string{"", "eq", "gt", "ge", "lt", "le", "ne", "", "eq", "gt", "ge", "lt", "le", "ne", "", ""}
)

// predicateOf returns the relation that an operation of flang's tests, or "".
func predicateOf(op *ir.Op) string {
	if op == nil {
		return ""
	}
	switch n, _ := mlir.Integer(op.Get("predicate")); op.Name {
	case "arith.cmpi":
		return integerPredicates[n]
	case "arith.cmpf":
		return realPredicates[n]
	}
	return ""
}

func (f *function) comparison(op *ir.Op) *entity {
	return f.unpack(f.compare(predicateOf(op), f.value(op.Operands[0]), f.value(op.Operands[1])), f.resultType(op))
}

// isClamp recognises the max(n, 0) that flang puts around an extent or a length.
// The user's own arithmetic is never on the index type.
func isClamp(op *ir.Op) bool {
	test := op.Operands[0].Def
	n, constant := literal(op.Operands[2])
	return op.Result().Type == "index" && constant && n == 0 && predicateOf(test) == "gt" && test.Operands[0] == op.Operands[1]
}

var extrema = map[string]string{"gt": "max", "ge": "max", "lt": "min", "le": "min"}

func (f *function) selection(op *ir.Op) *entity {
	if isClamp(op) {
		// An empty array has no element whose address could come out wrong.
		return f.get(op.Operands[1])
	}
	t, test := f.resultType(op), op.Operands[0].Def
	if operator := extrema[predicateOf(test)]; operator != "" && slices.Equal(test.Operands, op.Operands[1:]) {
		return computes(operator)(f, op)
	}
	return f.unpack(f.emit(ir.Select, f.values(op.Operands)...).AddResult(t.raised), t)
}

func (f *function) conversion(op *ir.Op) *entity {
	e, from, to := f.get(op.Operands[0]), f.types.of(op.Operands[0]), f.resultType(op)
	switch {
	case to.kind == boxKind && from.kind == boxKind:
		return f.retyped(e, to)
	case to.kind == pointerKind && from.kind == pointerKind:
		converted := f.at(e.value, to.element)
		converted.held, converted.variable = e.held, e.variable
		if converted.typ.kind == characterKind && converted.typ.bytes() == 0 && e.typ.kind == characterKind {
			converted.size = f.elementBytes(e)
		}
		return converted
	case !to.inRegister() || from.raised == to.raised:
		return f.unpack(f.value(op.Operands[0]), to)
	case to.kind == otherKind || from.kind == otherKind:
		return computes("convert")(f, op)
	}
	return f.unpack(f.cast(f.value(op.Operands[0]), to.raised), to)
}

// part returns the piece of an aggregate value that a coor attribute names.
func (f *function) part(e *entity, op *ir.Op) *entity {
	var path []*ir.Value
	for _, step := range mlir.Elements(op.Get("coor")) {
		if name, isField := step.(ir.String); isField {
			return f.member(e, fieldNamed(e.typ, string(name)))
		}
		n, _ := mlir.Integer(step)
		path = append(path, f.index(n))
	}
	return f.follow(e, path)
}

func (f *function) insertValue(op *ir.Op) *entity {
	if f.resultType(op).inRegister() {
		return computes("complex")(f, op)
	}
	e := f.read(f.get(op.Operands[0]))
	f.write(f.part(e, op), f.get(op.Operands[1]))
	return e
}

func (f *function) extractValue(op *ir.Op) *entity {
	if f.types.of(op.Operands[0]).inRegister() {
		return computes("part")(f, op)
	}
	return f.read(f.part(f.get(op.Operands[0]), op))
}
