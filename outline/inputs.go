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
	for _, m := range maps(r.Target) {
		in.items[m.Operands[0]] = cmp.Or(in.items[m.Operands[0]], d.item(m).name)
	}
	return in
}

// bring returns the function's value for one of the host's. it is the item
// whose map needs the value, if any.
func (in *inputs) bring(v *ir.Value, it item) *ir.Value {
	if in.values[v] != nil {
		return in.values[v]
	}
	circular := in.started[v] // which only unreachable or invalid code can be
	in.started[v] = true
	switch {
	case circular:
		in.values[v] = in.parameter(v, in.nameOf(v, it))
	case isDeclare(v.Def):
		in.cloneDeclare(v.Def)
	case v.DefinedBy(ir.MapInfo) != nil && len(v.Def.Operands) > 0:
		in.cloneMap(v.Def, it)
	case in.isLinked(v) || in.isCloned(v, it):
		in.cloneWithOperands(v.Def, it)
	default:
		in.values[v] = in.parameter(v, in.nameOf(v, it))
	}
	return in.values[v]
}

func (in *inputs) cloneWithOperands(op *ir.Op, it item) *ir.Op {
	for _, operand := range op.Operands {
		in.bring(operand, it)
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
// the variables with which the item is written, so that they are the parameters.
func (in *inputs) isCloned(v *ir.Value, it item) bool {
	op := v.Def
	return op != nil && len(op.Regions) == 0 && (in.dialect.cheap(op) || in.fresh[op]) && !it.mentions(v.Name)
}

func (in *inputs) cloneMap(m *ir.Op, outer item) {
	it, base := cmp.Or(in.dialect.item(m), outer), m.Operands[0]
	variable := base
	if in.fresh[base.Def] {
		variable = base.Def.Operands[0]
	}
	if it.passed && in.dialect.variable(variable) != it.name && variable.DefinedBy(ir.Address) == nil {
		// The variable has no storage. Two such can hold one value, and each is still a parameter.
		in.addresses[m] = in.parameter(base, it.name)
		in.values[base] = cmp.Or(in.values[base], in.addresses[m])
	} else {
		in.addresses[m] = in.bring(base, it)
	}
	for _, operand := range m.Operands[1:] {
		in.bring(operand, it)
	}
	in.clone(m).Operands[0] = in.addresses[m]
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
