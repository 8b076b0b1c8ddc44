package flang

import (
	"regexp"
	"slices"
	"strings"

	"omplens/outline/ir"
)

// storage returns where the part of e that a mapping names begins, and its size.
func (f *function) storage(construct *ir.Op, m mapping, e *entity) (begin, bytes *ir.Value) {
	bounds, sectioned := clause(m.data, "bounds"), strings.HasSuffix(m.name(), ")")
	switch {
	case m.clause == "use_device_ptr" && e.typ.isCPointer():
		return f.load(e.value, ir.Pointer, wordBytes), f.index(0)
	case e.isAssumedSize() && !sectioned:
		// It stands for whatever is mapped at its address.
		return e.value, f.index(0)
	case len(bounds) != len(e.dims) || len(bounds) == 0:
		return e.value, f.bytes(e)
	}
	// Bounds count from 0.
	var pairs []*ir.Value
	bytes = f.elementBytes(e)
	span := bytes
	for i, b := range bounds {
		lower, upper := f.indices(clause(b.Def, "lower"))[0], f.indices(clause(b.Def, "upper"))[0]
		pairs, bytes = append(pairs, lower, e.dims[i].stride), f.mul(bytes, f.trips(lower, upper, f.index(1)))
		span = f.add(span, f.mul(f.sub(upper, lower), e.dims[i].stride))
	}
	// Only an update may name storage with gaps. No one range describes that, so it is opaque.
	scatter := func() { f.emit("omp.strided_update", e.value) }
	switch {
	case construct.Name != ir.Update || !sectioned:
	case strided.MatchString(m.name()):
		scatter()
	case len(bounds) > 1:
		f.when(f.compare("ne", span, bytes), scatter)
	}
	return f.offset(e.value, 0, pairs...), bytes
}

// strided matches an item whose last subscripts have a stride.
var strided = regexp.MustCompile(`:[^,:]*:[^%]*$`)

func (e *entity) isAssumedSize() bool {
	if len(e.dims) == 0 {
		return false
	}
	n, constant := e.dims[len(e.dims)-1].extent.Constant()
	return constant && n == dynamic
}

// narrow makes a record's map span only those of its members that are mapped, where it can tell.
func (f *function) narrow(whole *ir.Op, members []*ir.Op) {
	if len(members) == 1 && members[0].Item().Type.Shape != ir.DescriptorShape {
		copy(whole.Operands[1:], members[0].Operands[1:])
		return
	}
	var starts, ends []int64
	for _, member := range members {
		it := member.Item()
		storage, known := it.Designator(true).Follow(it.Variable.Type)
		start, size := storage.Offset, storage.Size
		if len(storage.Hops) > 0 {
			start, size = storage.Hops[0], 0
			if len(storage.Hops) == 1 && it.Type.Shape == ir.DescriptorShape {
				size = it.Type.Size
			}
		}
		if !known || start == ir.AnyOffset || size == 0 {
			return
		}
		starts, ends = append(starts, start), append(ends, start+size)
	}
	start := slices.Min(starts)
	whole.Operands[1], whole.Operands[2] = f.offset(whole.Operands[0], start), f.index(slices.Max(ends)-start)
}
