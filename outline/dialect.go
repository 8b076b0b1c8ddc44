package outline

import (
	"slices"
	"strings"
	"unicode/utf8"

	"omplens/outline/ir"
	"omplens/outline/source"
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
	// item returns what a map describes.
	item func(mapInfo *ir.Op) item
	// linkedGlobal returns the symbol of the global that v is, or "", in a dialect
	// whose code generator looks behind a map for one.
	linkedGlobal func(v *ir.Value) string
	// implied returns the symbols that op needs but does not name.
	implied func(op *ir.Op) []string
	// tidy erases from device code the mentions of symbols that it does not use.
	tidy func(code *ir.Op)
}

// item is a mapped thing in the user's words. Either may be "".
type item struct {
	name     string // such as s->v
	spelling string // such as s->v[0:n]
	// passed is whether the map's first operand is the variable, however it was computed.
	passed bool
}

// mentions reports whether the item is written with a variable of that name.
func (it item) mentions(name string) bool {
	words := strings.FieldsFunc(it.spelling, func(c rune) bool { return c < utf8.RuneSelf && !source.IsWordByte(byte(c)) })
	return slices.Contains(words, name)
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

// whole returns the storage in which an address lies.
func whole(v *ir.Value) *ir.Value {
	for i := 0; i < nearby && v.Def != nil && len(v.Def.Operands) > 0 && (cheapFIR[v.Def.Name] || v.Def.Name == ir.Offset); i++ {
		v = v.Def.Operands[0]
	}
	return v
}

// storesTo returns the storage to which op stores, or nil if it is no store.
func (d *dialect) storesTo(op *ir.Op) *ir.Value {
	if op.Name != d.store || len(op.Operands) != 2 {
		return nil
	}
	return whole(op.Operands[1])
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
		return ""
	},
	item: func(mapInfo *ir.Op) item {
		switch it := mapInfo.Item(); {
		case it == nil:
			return item{}
		case it.Capture == ir.NotPassed:
			return item{name: withoutSections(it.Spelling), spelling: it.Spelling}
		default:
			return item{name: it.Variable.Name, spelling: it.Spelling, passed: true}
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
