package clang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// The bits of a map type, from OpenMPOffloadMappingFlags in LLVM's OMPConstants.h.
const (
	mapTo          = 0x1
	mapFrom        = 0x2
	mapPointee     = 0x10 // the entry is a pointer and what it points to
	mapParameter   = 0x20
	mapReturn      = 0x40
	mapPrivate     = 0x80
	mapLiteral     = 0x100
	mapImplicit    = 0x200
	mapAttach      = 0x4000
	mapMemberShift = 48 // above this stands the parent's index, plus one
)

// entry is one row of a construct's tables.
type entry struct {
	row, bits int64
	item      *ir.Item
	info      *ir.Op
}

// entries reads a construct's tables. New operations that they need go before anchor.
func (h *hostFunction) entries(c construct, anchor *ir.Op) []entry {
	types, names := h.host.Initializer(c.types), h.host.Initializer(c.names)
	if c.constantSizes == "" && c.sizes != nil {
		table, _, _ := c.sizes.Base()
		c.constantSizes = h.filled.copies[table]
	}
	sizes := h.host.Initializer(c.constantSizes)
	entries := make([]entry, c.count)
	for i := range entries {
		element := func(table *ir.Value, otherwise int64) *ir.Value {
			if v := h.filled.at(table, int64(i)*wordSize); v != nil {
				return v
			}
			constant := ir.NewConstant(otherwise, ir.Int64, anchor.Loc)
			insertBefore(anchor, constant)
			return constant.Result()
		}
		e := &entries[i]
		e.row, e.bits = int64(i), types.At(i).Number
		e.item = newItem(e.bits, h.host.Initializer(names.At(i).Symbol).Text)
		e.info = ir.NewOp(ir.MapInfo, anchor.Loc, element(c.bases, 0), element(c.begins, 0), element(c.sizes, sizes.At(i).Number))
		e.info.Set("item", e.item).AddResult(ir.MapType)
		if mapper := h.filled.at(c.mappers, int64(i)*wordSize); mapper != nil && mapper.Symbol() != "" {
			e.item.Flags |= ir.Mapper
			e.info.Set("mapper", ir.Symbol(mapper.Symbol()))
		}
	}
	hideBookkeeping(entries)
	entries = slices.DeleteFunc(entries, func(e entry) bool { return e.bits&mapAttach != 0 && h.neverMapped(e.info.Operands[0]) })
	for _, e := range entries {
		e.setVariable(h.variable(e.item.Variable.Name, anchor.Loc))
	}
	return entries
}

// neverMapped reports whether a pointer variable cannot have a copy on the device,
// so that attaching it does nothing: it is a local, and its address goes only
// into tables of bases. Dropping that entry lets the variable be promoted.
func (h *hostFunction) neverMapped(address *ir.Value) bool {
	if h.addressTaken == nil {
		h.addressTaken = map[*ir.Value]bool{}
		for op := range h.op.All() {
			for i, v := range op.Operands {
				accessed := op.Name == ir.Load || op.Name == ir.Store && i == 1 || op.Name == ir.MapInfo && op.Item().Flags&ir.OnlyAttach != 0
				if op.Name == ir.Store && i == 0 {
					table, _, _ := op.Operands[1].Base()
					accessed = strings.HasPrefix(table.Name, basesTable)
				}
				h.addressTaken[v] = h.addressTaken[v] || !accessed
			}
		}
	}
	return address.DefinedBy(ir.Alloc) != nil && !h.addressTaken[address]
}

// newItem reads an entry's type, and its name in the form ";name;file;line;column;;".
func newItem(bits int64, label string) *ir.Item {
	spelling, _, _ := strings.Cut(strings.TrimPrefix(label, ";"), ";")
	item := &ir.Item{Spelling: spelling, Capture: ir.NotPassed, Implicit: bits&mapImplicit != 0, Variable: &ir.Variable{}}
	if names := ir.ParseDesignator(spelling, false).Names(); len(names) > 0 {
		item.Variable.Name = names[0]
	}
	item.Flags = ir.RuntimeFlags(bits)
	lambdaCapture := bits&mapLiteral != 0 && bits&mapPointee != 0
	if lambdaCapture {
		item.Flags = ir.Attach | ir.OnlyAttach
	}
	item.Hidden = bits&mapAttach != 0 || lambdaCapture || item.Variable.Name == "" || strings.HasPrefix(label, ";unknown;unknown;")
	return item
}

// hideBookkeeping marks the entries that only hold others together: the extent of
// a structure's mapped members, and each pointer on the way to a section.
func hideBookkeeping(entries []entry) {
	for i, e := range entries {
		if parent := int(uint64(e.bits)>>mapMemberShift) - 1; 0 <= parent && parent < len(entries) && !e.item.Hidden {
			whole := entries[parent]
			whole.item.Hidden = whole.item.Hidden || whole.bits&(mapTo|mapFrom|mapReturn) == 0
		}
		if i > 0 && e.bits&mapPointee != 0 && !e.item.Hidden {
			previous := entries[i-1]
			previous.item.Hidden = previous.item.Hidden || previous.item.Spelling == e.item.Spelling && previous.bits&(mapTo|mapFrom) == 0
		}
	}
}

// setVariable gives the item its variable, if v is known, and with it its type.
func (e entry) setVariable(v *ir.Variable) {
	if v == nil {
		return
	}
	e.item.Variable, e.item.Type = v, nil
	if storage, ok := e.item.Designator(false).Follow(v.Type); ok {
		e.item.Type = storage.Named
	}
}
