package flang

import "omplens/outline/ir"

// manageStorage raises the runtime's routines that set up a descriptor or copy
// between two, and reports whether name is one of them.
func (f *function) manageStorage(name string, args []*entity) bool {
	if len(args) == 0 || !args[0].stored {
		return false
	}
	target := args[0]
	switch {
	case target.typ.kind == boxKind:
		return f.describe(name, target, args[1:]) || f.allocate(name, target, args[1:])
	case target.typ.kind != recordKind:
		return false
	case name == "Initialize":
		f.initialise(target)
	case name == "Destroy", name == "DestroyWithoutFinalization":
		f.destroy(target)
	default:
		return false
	}
	return true
}

// describe is for the routines that only fill a descriptor in.
func (f *function) describe(name string, target *entity, args []*entity) bool {
	switch name {
	case "AllocatableSetBounds", "PointerSetBounds":
		dimension, constant := args[0].value.Constant()
		if constant {
			lower, upper, at := f.cast(args[1].value, ir.Int64), f.cast(args[2].value, ir.Int64), dimensionOffset(int(dimension))
			f.store(lower, f.offset(target.value, at), wordBytes)
			f.store(f.trips(lower, upper, f.index(1)), f.offset(target.value, at+wordBytes), wordBytes)
		}
		return constant
	case "AllocatableApplyMold", "PointerApplyMold":
		mold := args[0].clone()
		mold.value = f.constant(0, ir.Pointer)
		f.write(target, mold)
		f.allocated = mold.typ
	case "AllocatableInitDerivedForAllocate", "PointerNullifyDerived":
		data := f.read(target)
		data.value, data.typ, data.size, data.dynamic = f.constant(0, ir.Pointer), args[0].typ, nil, nil
		f.write(target, data)
		f.allocated = data.typ
	case "AllocatableInitIntrinsicForAllocate":
	case "PointerAssociateScalar":
		f.store(args[0].value, target.value, wordBytes)
	case "PointerAssociate":
		f.write(target, args[0])
	default:
		return false
	}
	return true
}

// allocate is for the routines that get, move or release a descriptor's data.
func (f *function) allocate(name string, target *entity, args []*entity) bool {
	switch name {
	case "AllocatableAllocate", "PointerAllocate":
		model := f.read(target)
		if f.allocated != nil && target.typ.class {
			model.typ = f.allocated
		}
		f.allocated = nil
		f.renew(target, model)
	case "AllocatableAllocateSource", "PointerAllocateSource":
		f.allocate("AllocatableAllocate", target, nil)
		f.assign(f.read(target), args[0])
	case "AllocatableDeallocate", "PointerDeallocate":
		f.deallocate(target)
	case "MoveAlloc":
		f.deallocate(target)
		f.write(target, f.read(args[0]))
		f.nullify(args[0])
	default:
		return false
	}
	return true
}

// renew points a descriptor to new data like model, and returns that.
func (f *function) renew(descriptor, model *entity) *entity {
	data := f.like(model, f.malloc)
	f.write(descriptor, data)
	f.initialise(data)
	return data
}

func (f *function) nullify(descriptor *entity) {
	data := f.at(f.constant(0, ir.Pointer), descriptor.typ.element)
	for i := range data.dims {
		data.dims[i].extent = f.index(0)
	}
	f.write(descriptor, f.contiguous(data))
}

func (f *function) isAllocated(data *entity) *ir.Value {
	return f.compare("ne", data.value, f.constant(0, ir.Pointer))
}

func (f *function) deallocate(descriptor *entity) {
	f.discard(f.read(descriptor))
	f.nullify(descriptor)
}

// discard frees data, if there is any.
func (f *function) discard(data *entity) {
	f.when(f.isAllocated(data), func() {
		f.destroy(data)
		f.call("free", data.value)
	})
}
