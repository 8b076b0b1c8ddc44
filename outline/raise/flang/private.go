package flang

import (
	"strings"

	"omplens/outline/ir"
)

// withClauses raises body with the copies that op's data-sharing clauses call
// for. Flang's recipes are not followed: they hide an array's copy behind a
// descriptor, and without the variable's name.
func (f *function) withClauses(op *ir.Op, level ir.Level, body func()) {
	recipes := f.recipes(op, "private_syms")
	for i, arg := range clauseArguments(op, "private") {
		f.entities[arg] = f.private(f.get(clause(op, "private")[i]), copiesIn(recipes[i]))
	}
	// Tasks run where they are made, so their reductions need no copies.
	for _, name := range []string{"in_reduction", "task_reduction"} {
		for i, arg := range clauseArguments(op, name) {
			f.entities[arg] = f.get(clause(op, name)[i])
		}
	}
	originals, copies := clause(op, "reduction"), clauseArguments(op, "reduction")
	for i, arg := range copies {
		f.entities[arg] = f.private(f.get(originals[i]), false)
		if original := f.get(originals[i]); original.typ.attribute == "pointer" {
			f.write(f.get(arg), f.like(f.read(original), f.alloc))
		}
		f.overwrite(f.data(f.get(arg)), f.index(0))
	}
	body()
	if len(copies) == 0 {
		return
	}
	f.when(f.chosen(level, "reduction"), func() {
		for i, recipe := range f.recipes(op, "reduction_syms") {
			f.combine(reductionOperator(recipe), f.data(f.get(originals[i])), f.data(f.get(copies[i])))
		}
	})
}

// data returns what a descriptor describes, and any other variable as it is.
func (f *function) data(e *entity) *entity {
	if e.typ.kind == boxKind {
		return f.read(e)
	}
	return e
}

// copiesIn reports whether a recipe for a private variable has a region that copies the original's value.
func copiesIn(recipe *ir.Op) bool { return len(recipe.Regions[1].Blocks) > 0 }

// private returns a new variable like original.
func (f *function) private(original *entity, copyIn bool) *entity {
	if original.held != nil {
		cell := original.clone()
		cell.held = f.private(original.held, copyIn)
		return cell
	}
	e := f.named(f.like(original, f.alloc))
	if original.typ.allocates() {
		f.forEach(e, func(position []*ir.Value) { f.allocateLike(f.nth(e, position), f.nth(original, position)) })
	}
	switch {
	case !copyIn:
	case original.typ.allocates():
		f.assign(f.data(e), f.data(original))
	case len(e.dims) > 0:
		f.emit(ir.Copy, e.value, original.value, f.bytes(e))
	default:
		f.write(e, f.read(original))
	}
	return e
}

func (f *function) named(e *entity) *entity {
	if e.variable != nil {
		e.value.Def.Set("variable", e.variable)
	}
	return e
}

// allocateLike gives each allocatable in the scalar e storage of the shape that it has in original.
func (f *function) allocateLike(e, original *entity) {
	if e.typ.kind == boxKind {
		f.write(e, f.named(f.like(f.read(original), f.alloc)))
		return
	}
	for _, m := range e.typ.layout().fields {
		if m.typ.allocates() {
			to, from := f.member(e, m), f.member(original, m)
			f.forEach(to, func(position []*ir.Value) { f.allocateLike(f.nth(to, position), f.nth(from, position)) })
		}
	}
}

var reductionOperators = map[string]string{
	"add": "+", "multiply": "*", "max": "max", "min": "min",
	"and": "&", "iand": "&", "or": "|", "ior": "|", "ieor": "^", "neqv": "^", "eqv": "^",
}

// reductionOperator reads a recipe's name, such as add_reduction_f64 or max_byref_box_3xf32.
func reductionOperator(recipe *ir.Op) string {
	name, _, _ := strings.Cut(recipe.Text("sym_name"), "_")
	if operator := reductionOperators[name]; operator != "" {
		return operator
	}
	return recipe.Text("sym_name")
}

func (f *function) combine(operator string, total, part *entity) {
	f.forEach(total, func(position []*ir.Value) {
		element := f.nth(total, position)
		sum := f.compute(operator, element.typ.raised, f.digest(operator, element), f.digest(operator, f.nth(part, position)))
		if element.typ.inRegister() {
			f.store(sum, element.value, element.typ.size)
		} else {
			f.overwrite(element, sum)
		}
	})
}
