package flang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// tableSuffix ends the name of the global that lists a derived type's bound
// procedures. Its address stands for the type in a descriptor.
const tableSuffix = ".bindings"

// bindings returns a type's fir.dt_entry operations. An extension keeps its parent's order.
func bindings(info *ir.Op) []*ir.Op {
	if info.Body() == nil {
		return nil
	}
	ops := info.Body().Entry().Ops
	return ops[:len(ops)-1]
}

func (m *module) bindingTable(name string) *ir.Op {
	info := m.symbols.Lookup(strings.TrimSuffix(name, tableSuffix))
	if info == nil {
		return nil
	}
	initial := ir.Initial{}
	for i, entry := range bindings(info) {
		initial = append(initial, ir.Cell{Offset: int64(i) * wordBytes, Size: wordBytes, Symbol: linkerName(entry.Text("proc"))})
	}
	return ir.NewOp(ir.Global, info.Loc).Set("sym_name", ir.String(name)).Set("size", ir.Int(len(initial)*wordBytes)).
		Set("constant", ir.Unit{}).Set("local", ir.Unit{}).Set("initial", initial)
}

// dynamicType returns the address of the binding table for e, which is a record.
func (f *function) dynamicType(e *entity) *ir.Value {
	switch {
	case e.dynamic != nil:
		return e.dynamic
	case e.size != nil:
		return f.compute("type", ir.Pointer)
	case len(bindings(f.symbols.Lookup(e.typ.symbol))) == 0:
		return f.constant(0, ir.Pointer)
	}
	return f.address(e.typ.symbol + tableSuffix)
}

// boundCall calls the procedure that the object's dynamic type binds to a name.
func (f *function) boundCall(op *ir.Op) *entity {
	declared := f.types.of(op.Operands[0]).element.scalar()
	i := slices.IndexFunc(bindings(f.symbols.Lookup(declared.symbol)), func(entry *ir.Op) bool { return entry.Text("method") == op.Text("method") })
	if i < 0 {
		return f.opaque(op)
	}
	procedure := f.load(f.offset(f.dynamicType(f.get(op.Operands[0])), int64(i)*wordBytes), ir.Pointer, wordBytes)
	f.invoke(op, "", append([]*ir.Value{procedure}, f.values(op.Operands[1:])...))
	return nil
}
