package flang

import (
	"slices"

	"omplens/outline/ir"
)

// construct builds a launch or a data construct from raised maps.
func (f *function) construct(name string, op *ir.Op, maps []*ir.Op) *ir.Op {
	if len(maps) > 0 || name == ir.Target {
		for _, number := range f.values(clause(op, "device")) {
			f.emit(ir.OnDevice, number)
		}
	}
	f.depend(op)
	raised := f.emit(name)
	for _, m := range maps {
		raised.Operands = append(raised.Operands, m.Result())
	}
	if op.Has("nowait") {
		raised.Set("nowait", ir.Unit{})
	}
	return raised
}

// moveData builds a data construct under its if clause, and returns it.
func (f *function) moveData(name string, op *ir.Op, mappings []mapping) (raised *ir.Op) {
	f.when(f.condition(op), func() {
		list := f.mapList(op, mappings)
		raised = f.construct(name, op, list.maps)
		list.attach(f.unit, raised)
	})
	return raised
}

func (f *function) dataMotion(op *ir.Op) *entity {
	f.moveData(op.Name, op, mappingsOf(op, "map"))
	return nil
}

func (f *function) targetData(op *ir.Op) *entity {
	f.pairs++
	pair := ir.Int(f.pairs)
	mappings := mappingsOf(op, "map", "use_device_addr", "use_device_ptr")
	// Flang maps the descriptor of each use_device item by itself as well.
	mappings = slices.DeleteFunc(mappings, func(m mapping) bool {
		return m.parent == nil && m.data == m.named && m.clause == "map" && f.get(m.named.Operands[0]).typ.kind == boxKind
	})
	f.moveData(ir.EnterData, op, mappings).Set("pair", pair)
	for _, name := range []string{"use_device_addr", "use_device_ptr"} {
		for i, arg := range clauseArguments(op, name) {
			if info := clause(op, name)[i].Def; len(clause(info, "pointer")) == 0 {
				f.entities[arg] = f.argument(f.translated(op, f.get(info.Operands[0]), name), arg)
			}
		}
	}
	f.inline(op.Regions[0])
	f.moveData(ir.ExitData, op, nil).Set("pair", pair)
	return nil
}

// translated returns the variable e of a use_device clause as the construct's body sees it.
func (f *function) translated(op *ir.Op, e *entity, name string) *entity {
	onDevice := func(address *ir.Value) *ir.Value {
		translate := func() []*ir.Value { return []*ir.Value{f.emit(ir.DeviceAddress, address).AddResult(ir.Pointer)} }
		if condition := f.condition(op); condition != nil {
			return f.choose(condition, translate, func() []*ir.Value { return []*ir.Value{address} })[0]
		}
		return translate()[0]
	}
	moved := func(data *entity) *entity {
		data = data.clone()
		data.value, data.descriptor, data.element = onDevice(data.value), nil, nil
		return data
	}
	switch {
	case e.held != nil:
		e = e.clone()
		e.held = moved(e.held)
		return e
	case e.typ.kind == boxKind:
		own := f.named(f.like(e, f.alloc))
		f.write(own, moved(f.read(e)))
		return own
	case name == "use_device_ptr" && e.typ.isCPointer():
		own := f.named(f.like(e, f.alloc))
		f.store(onDevice(f.load(e.value, ir.Pointer, wordBytes)), own.value, wordBytes)
		return own
	}
	return moved(e)
}

// argument returns a mapped variable as a region's argument stands for it.
func (f *function) argument(e *entity, arg *ir.Value) *entity {
	if f.types.of(arg).kind == boxKind && e.typ.kind == boxKind {
		return f.read(e)
	}
	return e
}
