package analysis

import (
	"fmt"
	"slices"

	"omplens/analysis/flow"
	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// Place names an object of the kernel's graph.
func (k *Kernel) Place(o *flow.Object) ir.Place {
	v := k.global(o)
	switch {
	case v != nil:
	case o.Origin == flow.Argument:
		it := k.Items[slices.Index(k.Graph.Arguments, o)]
		if v = it.Variable; it.Capture == ir.ByPointer {
			return ir.Place{Name: v.Name, Type: v.Type.Referent()}.Pointee()
		}
		return ir.Place{Name: v.Name, Type: v.Type.Referent()}
	case o.Origin == flow.Pointee:
		return k.Place(o.Parent).Member(o.At, k.file.Unit.Fortran()).Pointee()
	case o.Origin == flow.Local:
		v = o.Node.Op.Variable()
	}
	return v.Place()
}

// Name returns the user's name for what an access touches, or "".
func (k *Kernel) Name(a *flow.Access) string {
	whole := k.Place(a.Object)
	if size, _ := a.Size(); whole.Type != nil && size.Equal(poly.Const(whole.Type.Size)) && whole.Type.Shape == ir.RecordShape && !a.Is(ir.Load) && !a.Is(ir.Store) {
		return whole.Name
	}
	offset, _ := a.Offset().Constant()
	return whole.Member(offset, k.file.Unit.Fortran()).Name
}

// format writes p in the user's names, if each of its unknowns has one.
func (k *Kernel) format(p poly.Poly) (text string, ok bool) {
	ok = true
	text = p.Format(func(v poly.Var) string {
		name := k.symbolName(k.Graph.Symbol(v))
		ok = ok && name != ""
		return name
	})
	return text, ok
}

// The dimensions of a Fortran descriptor, as ISO_Fortran_binding.h lays them out.
const firstDimension, dimensionSize = 24, 24

func (k *Kernel) symbolName(s *flow.Symbol) string {
	if s.Object == nil || s.Object.Origin == flow.Argument && k.Items[slices.Index(k.Graph.Arguments, s.Object)].Variable.Type == nil {
		return ""
	}
	whole := k.Place(s.Object)
	p := whole.Member(s.Offset, k.file.Unit.Fortran())
	switch {
	case whole.IsDescriptor() && s.Offset >= firstDimension:
		dimension, part := (s.Offset-firstDimension)/dimensionSize+1, (s.Offset-firstDimension)%dimensionSize/8
		if part < 2 {
			return fmt.Sprintf("%s(%s,%d)", [...]string{"lbound", "size"}[part], whole.Name, dimension)
		}
	case p.Type != nil && p.Type.Shape == ir.ScalarShape && (p.Name != whole.Name || whole.Type == p.Type && !whole.Indirect):
		return p.Name
	}
	return ""
}
