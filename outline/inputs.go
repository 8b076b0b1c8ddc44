package outline

import (
	"cmp"

	"omplens/outline/ir"
)

// inputs brings the host's values into an outlined function, each as a parameter
// or as a clone of the operation that computes it.
type inputs struct {
	dialect *dialect
	symbols ir.Symbols
	body    *ir.Block

	values    map[*ir.Value]*ir.Value // from the host's to the function's
	items     map[*ir.Value]string    // what the user calls each address that the host maps
	addresses map[*ir.Op]*ir.Value    // the function's address for each of the host's maps
	started   map[*ir.Value]bool      // the values that bring has begun on
	locals    map[*ir.Value]bool      // the parameters that stand for flang's locals
	numbers   map[string]int          // the parameters' names, and the last number tried on each
	named     map[string]bool         // the symbols that the region names itself
	fresh     map[*ir.Op]bool         // see freshLoads
}

func newInputs(r Region, d *dialect, body *ir.Block) inputs {
	in := inputs{
		dialect: d, symbols: r.Symbols, body: body, fresh: freshLoads(r.Target, d),
		values: map[*ir.Value]*ir.Value{}, items: map[*ir.Value]string{},
		addresses: map[*ir.Op]*ir.Value{}, started: map[*ir.Value]bool{},
		locals: map[*ir.Value]bool{}, numbers: map[string]int{}, named: map[string]bool{},
	}
	for op := range r.Target.All() {
		for _, symbol := range references(op) {
			in.named[symbol] = true
		}
	}
	return in
}

// bring returns the function's value for one of the host's. item names the map
// that needs it, if any.
func (in *inputs) bring(v *ir.Value, item string) *ir.Value {
	if in.values[v] != nil {
		return in.values[v]
	}
	circular := in.started[v] // which only unreachable or invalid code can be
	in.started[v] = true
	switch {
	case circular:
		in.values[v] = in.parameter(v, in.nameOf(v, item))
	case isDeclare(v.Def):
		in.cloneDeclare(v.Def)
	case v.DefinedBy(ir.MapInfo) != nil && len(v.Def.Operands) > 0:
		in.cloneMap(v.Def, item)
	case in.isLinked(v) || in.isCloned(v):
		in.cloneWithOperands(v.Def, item)
	default:
		in.values[v] = in.parameter(v, in.nameOf(v, item))
	}
	return in.values[v]
}

func (in *inputs) cloneWithOperands(op *ir.Op, item string) *ir.Op {
	for _, operand := range op.Operands {
		in.bring(operand, item)
	}
	return in.clone(op)
}

// clone copies op, whose operands have been brought in, and leaves alone a result that is a parameter.
func (in *inputs) clone(op *ir.Op) *ir.Op {
	values := map[*ir.Value]*ir.Value{}
	for _, operand := range op.Operands {
		values[operand] = in.values[operand]
	}
	clone := in.body.Append(ir.Clone(op, values))
	for _, v := range op.Results {
		in.values[v] = cmp.Or(in.values[v], values[v])
	}
	return clone
}

// isCloned reports whether v is worked out again in the function. That stops at
// the user's variables, which makes them the parameters.
func (in *inputs) isCloned(v *ir.Value) bool {
	op := v.Def
	if op == nil || len(op.Regions) > 0 || len(op.Operands) > 0 && in.dialect.variable(v) != "" {
		return false
	}
	return in.dialect.cheap(op) || in.fresh[op]
}

func (in *inputs) cloneMap(m *ir.Op, outer string) {
	item, isVariable := in.dialect.item(m)
	base := m.Operands[0]
	in.items[base] = cmp.Or(in.items[base], item)
	var address *ir.Value
	if isVariable {
		// Two pointers can hold one value, and each is still a parameter.
		address = in.parameter(base, item)
		in.values[base] = cmp.Or(in.values[base], address)
	} else {
		address = in.bring(base, cmp.Or(item, outer))
	}
	in.addresses[m] = address
	for _, operand := range m.Operands[1:] {
		in.bring(operand, cmp.Or(item, outer))
	}
	in.clone(m).Operands[0] = address
}

// isLinked reports whether v is a global that the device reaches by its symbol.
// That is no input: flang passes no argument for one that is declare target, and
// redirects the region's own uses of any other to the mapped copy.
func (in *inputs) isLinked(v *ir.Value) bool {
	symbol := in.dialect.linkedGlobal(v)
	if symbol == "" {
		return false
	}
	global := in.symbols.Lookup(symbol)
	return in.named[symbol] || global != nil && global.Has(declareTargetAttr)
}
