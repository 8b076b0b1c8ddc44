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

// nameOf returns a name for the parameter that stands for v, which the map of item needs.
func (in *inputs) nameOf(v *ir.Value, item string) string {
	name, suffix := cmp.Or(in.dialect.variable(v), in.items[v], v.Name), ""
	switch {
	case in.dialect.isTemporary(v) && isBox(ir.Type(v.Def.Text("in_type"))):
		name, suffix = cmp.Or(name, item), descriptorSuffix
	case name != "":
	case v.DefinedBy(in.dialect.load) != nil:
		name, suffix = cmp.Or(in.origin(v), item), valueSuffix
	case in.dialect.isTemporary(v):
		name, suffix = cmp.Or(in.origin(in.storedIn(v)), item), boundSuffix
	default:
		name, suffix = item, boundSuffix
	}
	return cmp.Or(name, "host") + suffix
}

// nearby is how many values a search back from a value looks at. A variable
// further away is not what the value stands for, and the search ends on a cycle too.
const nearby = 64

// origin returns the nearest variable from which v is computed, or "".
func (in *inputs) origin(v *ir.Value) string {
	for i, seen := 0, []*ir.Value{v}; i < min(len(seen), nearby); i++ {
		if name := in.dialect.variable(seen[i]); name != "" {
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
