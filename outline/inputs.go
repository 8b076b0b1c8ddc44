package outline

import (
	"cmp"
	"strconv"

	"omplens/outline/ir"
)

// inputs brings the host's values into an outlined function, each as a parameter
// or as a clone of the operation that computes it.
type inputs struct {
	dialect *dialect
	symbols ir.Symbols
	body    *ir.Block

	values   map[*ir.Value]*ir.Value // from the host's to the function's
	items    map[*ir.Value]string    // what the user calls each of the function's mapped addresses
	suffixes map[string]int          // the parameters' names, and the last suffix tried on each
	named    map[string]bool         // the symbols that the region names itself
	prologue
}

func newInputs(r Region, d *dialect, body *ir.Block) inputs {
	in := inputs{
		dialect: d, symbols: r.Symbols, body: body, prologue: prologueOf(r.Target, d),
		values: map[*ir.Value]*ir.Value{}, items: map[*ir.Value]string{},
		suffixes: map[string]int{}, named: map[string]bool{},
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
	switch same := in.dialect.canonical(v); {
	case same != v:
		in.values[v] = in.bring(same, item)
	case v.DefinedBy(ir.MapInfo) != nil && len(v.Def.Operands) > 0:
		in.cloneMap(v.Def, item)
	case in.isLinked(v) || in.isCloned(v):
		for _, operand := range v.Def.Operands {
			in.bring(operand, item)
		}
		in.clone(v.Def)
	default:
		in.values[v] = in.parameter(v.Type, in.nameOf(v, item))
	}
	return in.values[v]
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
	return in.dialect.cheap(op) || in.freshLoads[op]
}

func (in *inputs) cloneMap(m *ir.Op, outer string) {
	item, isVariable := in.dialect.item(m)
	base := m.Operands[0]
	var address *ir.Value
	if isVariable {
		// Two pointers can hold one value, and each is still a parameter.
		address = in.parameter(base.Type, item)
		for _, v := range []*ir.Value{base, in.dialect.canonical(base)} {
			in.values[v] = cmp.Or(in.values[v], address)
		}
	} else {
		address = in.bring(base, cmp.Or(item, outer))
	}
	in.items[address] = cmp.Or(in.items[address], item)
	for _, operand := range m.Operands[1:] {
		in.bring(operand, cmp.Or(item, outer))
	}
	in.clone(m).Operands[0] = address
}

// storageName returns what the user calls a mapped address of the function.
func (in *inputs) storageName(address *ir.Value) string {
	if address.Def == nil {
		return address.Name
	}
	return in.items[address]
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

func (in *inputs) parameter(t ir.Type, name string) *ir.Value {
	unique := name
	for _, taken := in.suffixes[unique]; taken; _, taken = in.suffixes[unique] {
		in.suffixes[name]++
		unique = name + "." + strconv.Itoa(in.suffixes[name])
	}
	in.suffixes[unique] = 0
	return in.body.AddArg(t, unique)
}

// nameOf returns a name for the parameter that stands for v. What is not itself
// a variable gets a suffix with a dot, which no variable's name can have.
func (in *inputs) nameOf(v *ir.Value, item string) string {
	name, suffix := in.dialect.variable(v), ""
	switch {
	case name != "":
	case v.DefinedBy(in.dialect.load) != nil && len(v.Def.Operands) > 0:
		name, suffix = cmp.Or(in.origin(v.Def.Operands[0]), item), ".value"
	case v.DefinedBy(in.dialect.alloc) != nil && item != "":
		name = item
	case in.temporaries[v] != nil:
		name, suffix = in.origin(in.temporaries[v]), ".bound"
	case v.Name != "" || v.Symbol() != "":
		name = cmp.Or(v.Name, v.Symbol())
	default:
		name, suffix = item, ".bound"
	}
	if isBox(v.Type) {
		suffix = ".descriptor"
	}
	if name == "" {
		return "input"
	}
	return name + suffix
}

// origin returns the nearest variable from which v is computed, or "".
func (in *inputs) origin(v *ir.Value) string {
	const enough = 32 // values; a variable further away would be no good name
	for i, seen := 0, []*ir.Value{v}; i < min(len(seen), enough); i++ {
		if name := cmp.Or(in.dialect.variable(seen[i]), seen[i].Symbol()); name != "" {
			return name
		}
		if op := seen[i].Def; op != nil && (in.dialect.cheap(op) || op.Name == in.dialect.load) {
			seen = append(seen, op.Operands...)
		}
	}
	return ""
}
