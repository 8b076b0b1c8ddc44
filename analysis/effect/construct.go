package effect

import (
	"fmt"
	"slices"
	"strings"

	"omplens/outline/ir"
)

// mostMembers limits the names that are kept for one record.
const mostMembers = 256

func (b *body) offload(in Instruction, kind Kind, op *ir.Op) Instruction {
	c := &Construct{Kind: kind, Range: b.ownRange(b.raised.Place(op)), Nowait: op.Has("nowait"), Pair: op.Int("pair")}
	for _, m := range op.Operands {
		item, operands := m.Def.Item(), b.operands(m.Def.Operands...)
		if len(operands) < 3 {
			// A scalar that is passed by value has only its address.
			size := int64(8)
			if t := item.Type.Referent(); t != nil && t.Size > 0 {
				size = t.Size
			}
			operands = []Register{operands[0], operands[0], b.constant(Constant{Value: size})}
		}
		in.Operands = append(in.Operands, operands...)
		c.Items = append(c.Items, b.item(op, m.Def))
	}
	if kind == Target {
		c.Entry = b.own(op.Text("entry"))
		c.Kernel = b.function(&b.device, c.Entry, op)
	}
	in.Op, in.More = Offload, &More{Construct: c}
	return in
}

func (b *body) item(construct, info *ir.Op) *Item {
	it := info.Item()
	item := &Item{
		Name: b.own(it.Name(b.Fortran)), Spelling: b.own(it.Spelling), Clause: b.own(it.Clause),
		Range: b.ownRange(b.raised.ItemPlace(construct, it)), Flags: it.Flags, Capture: it.Capture,
		Implicit: it.Implicit, Hidden: it.Hidden, Mapper: b.own(info.Text("mapper")),
	}
	if item.Mapper != "" {
		b.host.need(item.Mapper)
	}
	place := ir.Place{Name: item.Name, Type: it.Type.Referent()}
	if place.IsDescriptor() {
		storage, _ := it.Designator(b.Fortran).Follow(it.Variable.Type)
		item.Hops, item.DescriptorSize = storage.Hops, place.Type.Size
		if len(item.Hops) == 0 || slices.Contains(item.Hops, ir.AnyOffset) {
			item.Hops = []int64{0} // the base is the descriptor itself
		}
	}
	if place.Type != nil && (place.IsDescriptor() || place.Type.Shape == ir.PointerShape && (it.Capture == ir.ByPointer || item.Name != it.Spelling)) {
		place = place.Pointee()
	}
	if length := it.Length(); length != "" && !b.Fortran && place.Indirect && place.Type.Size > 0 {
		if strings.ContainsAny(length, "+-/%?<>") {
			length = "(" + length + ")"
		}
		item.Bytes = fmt.Sprintf("%d*%s", place.Type.Size, length)
	}
	if t := place.Type; t != nil {
		if t.Shape == ir.ArrayShape && (!place.Indirect || b.Fortran) && t.Element != nil {
			t = t.Element
		}
		item.Stride = t.Size
	}
	for place.Type != nil && place.Type.Shape == ir.ArrayShape {
		place.Type, place.Indirect = place.Type.Element, false
	}
	if place.Type != nil && place.Type.Shape == ir.RecordShape {
		item.ElementSize = place.Type.Size
		for _, offset := range leaves(place.Type, 0, nil) {
			item.Members = append(item.Members, Member{offset, b.own(place.Member(offset, b.Fortran).Name)})
		}
		item.Members = slices.CompactFunc(item.Members, func(a, b Member) bool { return a.Name == b.Name })
	}
	return item
}

// leaves appends the offsets of a record's innermost members.
func leaves(t *ir.SourceType, at int64, offsets []int64) []int64 {
	if t == nil || t.Shape != ir.RecordShape || t.Members == nil {
		return append(offsets, at)
	}
	for _, f := range t.Members() {
		if len(offsets) < mostMembers {
			offsets = leaves(f.Type, at+f.Offset, offsets)
		}
	}
	return offsets
}

// MemberAt names what is at an offset from the start of the item's storage.
func (it *Item) MemberAt(offset int64) string {
	name := it.Name
	if it.ElementSize > 0 {
		offset = (offset%it.ElementSize + it.ElementSize) % it.ElementSize
	}
	for _, m := range it.Members {
		if m.Offset <= offset {
			name = m.Name
		}
	}
	return name
}
