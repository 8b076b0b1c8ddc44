package outline

import (
	"strings"

	"omplens/outline/ir"
)

// dialect is all that the pass needs to know about a set of operations.
type dialect struct {
	function, ret string
	terminator    string        // ends a target region
	parameterName string        // the attribute that names a parameter
	marks         ir.Attributes // what an outlined function needs besides its origin
	// load takes an address; store takes a value and an address.
	load, store, alloc string
	// harmless operations are not cheap, but write no memory themselves.
	harmless map[string]bool

	// cheap reports whether op computes from its operands alone, so may be cloned.
	cheap func(op *ir.Op) bool
	// variable returns the name of the user's variable that v is, or "".
	variable func(v *ir.Value) string
	// item returns what the user calls the thing that a map describes, or "", and
	// whether the map's first operand is that variable, however it was computed.
	item func(mapInfo *ir.Op) (name string, isVariable bool)
	// linkedGlobal returns the symbol of the global that v is, or "", in a dialect
	// whose code generator looks behind a map for one.
	linkedGlobal func(v *ir.Value) string
	// implied returns the symbols that op needs but does not name.
	implied func(op *ir.Op) []string
	// tidy erases from device code the mentions of symbols that it does not use.
	tidy func(code *ir.Op)
}

func dialectOf(target *ir.Op) *dialect {
	if target.Has("entry") {
		return &raised
	}
	return &hlfir
}

// isTemporary reports whether v is a local that the compiler made for itself.
func (d *dialect) isTemporary(v *ir.Value) bool {
	return v.DefinedBy(d.alloc) != nil && d.variable(v) == ""
}

// storesTo returns the address to which op stores, or nil if it is no store.
func (d *dialect) storesTo(op *ir.Op) *ir.Value {
	if op.Name != d.store || len(op.Operands) != 2 {
		return nil
	}
	return op.Operands[1]
}

var raised = dialect{
	function: ir.Func, ret: ir.Return, terminator: ir.Return, parameterName: nameAttr,
	load: ir.Load, store: ir.Store, alloc: ir.Alloc,
	harmless: set(ir.Alloc, ir.Address),

	// An address would name a symbol of the host.
	cheap: func(op *ir.Op) bool { return op.Pure() && op.Name != ir.Address },
	variable: func(v *ir.Value) string {
		if v.Def != nil && v.Def.Variable() != nil {
			return v.Def.Variable().Name
		}
		if op := v.DefinedBy(ir.Address); op != nil {
			return op.Text("symbol")
		}
		return v.Name
	},
	item: func(mapInfo *ir.Op) (string, bool) {
		switch item := mapInfo.Item(); {
		case item == nil:
			return "", false
		case item.Capture == ir.NotPassed:
			return withoutSections(item.Spelling), false
		default:
			return item.Variable.Name, true
		}
	},
	linkedGlobal: func(*ir.Value) string { return "" },
	implied:      func(*ir.Op) []string { return nil },
	tidy:         func(*ir.Op) {},
}

// withoutSections returns a list item less its trailing subscripts: s->v for s->v[0:n].
func withoutSections(item string) string {
	depth := 0
	for i := len(item) - 1; i >= 0; i-- {
		switch c := item[i]; {
		case strings.IndexByte(")]", c) >= 0:
			depth++
		case strings.IndexByte("([", c) >= 0:
			depth--
		case depth == 0:
			return item[:i+1]
		}
	}
	return item
}
