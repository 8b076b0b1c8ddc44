package flang

import (
	"strings"

	"omplens/outline/ir"
)

// lacks reports whether a type's fir.type_info denies it some work, such as no_init.
func (m *module) lacks(t *firType, work string) bool {
	info := m.symbols.Lookup(t.symbol)
	return t.kind != recordKind || info != nil && info.Has(work) || info == nil && !t.allocates()
}

// eachComponent builds code for every component of every element of e.
func (f *function) eachComponent(e *entity, visit func(m field, component *entity)) {
	f.forEach(e, func(position []*ir.Value) {
		record := f.nth(e, position)
		for _, m := range e.typ.layout().fields {
			visit(m, f.member(record, m))
		}
	})
}

// initialise is default initialisation.
func (f *function) initialise(e *entity) {
	if f.lacks(e.typ, "no_init") {
		return
	}
	defaults := map[string]string{}
	if info := f.symbols.Lookup(e.typ.symbol); info != nil {
		for op := range info.All() {
			defaults[op.Text("name")] = op.Text("init_val")
		}
	}
	f.eachComponent(e, func(m field, component *entity) {
		switch symbol := defaults[lastComponent(m.name)]; {
		case m.typ.kind == boxKind:
			f.nullify(component)
		case symbol != "":
			f.emit(ir.Copy, component.value, f.address(symbol), f.bytes(component))
		default:
			f.initialise(component)
		}
	})
}

// destroy finalises e and releases its allocatable components.
func (f *function) destroy(e *entity) {
	switch {
	case e.dynamic != nil || f.unrolling[e.typ]:
		// An extension may have more to it, and a type that contains itself has no bound on its depth.
		f.emit("fir.destroy", e.value)
		return
	case f.lacks(e.typ, "no_destroy"):
		return
	}
	f.finalise(e)
	f.unrolling[e.typ] = true
	defer delete(f.unrolling, e.typ)
	f.eachComponent(e, func(m field, component *entity) {
		if m.typ.kind == boxKind && m.typ.allocates() {
			f.deallocate(component)
		} else {
			f.destroy(component)
		}
	})
}

// The kinds of final procedure, from SpecialBinding::Which in flang's type-info.h.
// Those for each rank follow the scalar one.
const (
	elementalFinal = 7
	scalarFinal    = 9
)

// finalise calls the final procedure of e's own type, if it has one.
func (f *function) finalise(e *entity) {
	if f.lacks(e.typ, "no_final") {
		return
	}
	finals := f.finalProcedures(e.typ)
	switch {
	case len(finals) == 0:
	case len(e.dims) == 0 && finals[scalarFinal] != "":
		f.call(finals[scalarFinal], e.value)
	case len(finals) == 1 && finals[elementalFinal] != "":
		f.forEach(e, func(position []*ir.Value) { f.call(finals[elementalFinal], f.nth(e, position).value) })
	default:
		f.emit("fir.destroy", e.value)
	}
}

// finalProcedures reads them, by kind, from the table that flang makes for its runtime.
func (m *module) finalProcedures(t *firType) map[int64]string {
	i := strings.LastIndexByte(t.symbol, 'T')
	table := m.symbols.Lookup(t.symbol[:i] + "E.s." + t.symbol[i+1:])
	if table == nil {
		return nil
	}
	finals, which := map[int64]string{}, int64(0)
	for op := range table.All() {
		switch {
		case strings.HasPrefix(op.Text("coor"), `["which"`):
			which, _ = literal(op.Operands[1])
		case op.Name == "fir.address_of" && which >= elementalFinal:
			finals[which] = linkerName(op.Text("symbol"))
		}
	}
	return finals
}
