package outline

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"omplens/outline/ir"
)

// A parameter has the name of the user's variable. One that is only derived from
// a variable has a suffix after a dot, which no variable's name can have.
const (
	valueSuffix      = ".value"      // what the variable held at some earlier time
	descriptorSuffix = ".descriptor" // a Fortran descriptor of it
	boundSuffix      = ".bound"      // an extent or a bound that is computed from it or for it
)

// parameter adds a parameter for one of the host's values, with a number after its name if that is taken.
func (in *inputs) parameter(host *ir.Value, name string) *ir.Value {
	unique := name
	for _, taken := in.numbers[unique]; taken; _, taken = in.numbers[unique] {
		in.numbers[name]++
		unique = name + "." + strconv.Itoa(in.numbers[name])
	}
	in.numbers[unique] = 0
	p := in.body.AddArg(host.Type, unique)
	in.locals[p] = isLocal(host)
	return p
}

// sortParameters puts the user's variables before what is derived from them.
func (in *inputs) sortParameters() {
	derived := func(p *ir.Value) int { return min(1, strings.Count(p.Name, ".")) }
	slices.SortStableFunc(in.body.Args, func(a, b *ir.Value) int { return derived(a) - derived(b) })
}

// nameOf returns a name for the parameter that stands for v, which an item's map needs.
func (in *inputs) nameOf(v *ir.Value, it item) string {
	name, suffix := cmp.Or(in.items[v], in.variable(v, it)), ""
	switch {
	case in.dialect.variable(v) != "":
		name = in.dialect.variable(v)
	case in.dialect.isTemporary(v) && isBox(ir.Type(v.Def.Text("in_type"))):
		name, suffix = cmp.Or(name, it.name), descriptorSuffix
	case name != "":
	case v.DefinedBy(in.dialect.load) != nil:
		name, suffix = cmp.Or(in.origin(v, it), it.name), valueSuffix
	case in.dialect.isTemporary(v):
		name, suffix = cmp.Or(in.origin(in.storedIn(v), it), it.name), boundSuffix
	default:
		name, suffix = it.name, boundSuffix
	}
	return cmp.Or(name, "host") + suffix
}

// variable returns the name of the variable that v is or holds, or "". The hint of
// a computed value is often the compiler's word, so the item has to vouch for it.
func (in *inputs) variable(v *ir.Value, it item) string {
	switch {
	case v.Def == nil || it.mentions(v.Name):
		return v.Name
	case v.Def.Name == ir.Address:
		return v.Def.Text("symbol")
	}
	return in.dialect.variable(v)
}

// nearby is how many values a search back from a value looks at. A variable
// further away is not what the value stands for, and the search ends on a cycle too.
const nearby = 64

// origin returns the nearest variable from which v is computed, or "".
func (in *inputs) origin(v *ir.Value, it item) string {
	for i, seen := 0, []*ir.Value{v}; i < min(len(seen), nearby); i++ {
		if name := in.variable(seen[i], it); name != "" {
			return name
		}
		if op := seen[i].Def; op != nil && (in.dialect.cheap(op) || op.Name == in.dialect.load) {
			seen = append(seen, op.Operands...)
		}
	}
	return ""
}

// storedIn returns a value that the host puts in a temporary, or else the temporary.
func (in *inputs) storedIn(temporary *ir.Value) *ir.Value {
	for op := range cmp.Or(temporary.Def.Parent(), temporary.Def).All() {
		if in.dialect.storesTo(op) == temporary {
			return op.Operands[0]
		}
	}
	return temporary
}
