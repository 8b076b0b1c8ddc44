package flang

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"omplens/outline/ir"
)

// source returns t as a Fortran programmer reads it.
func (t *firType) source() *ir.SourceType {
	if t.spelling != nil {
		return t.spelling
	}
	s := &ir.SourceType{Name: t.name, Size: t.bytes()}
	t.spelling = s
	switch t.kind {
	case recordKind:
		if !t.isCPointer() { // whose component is flang's own
			s.Shape, s.Members = ir.RecordShape, sync.OnceValue(t.members)
		}
	case arrayKind:
		bounds := make([]string, len(t.extents))
		for i, n := range t.extents {
			bounds[i] = strings.Replace(strconv.FormatInt(n, 10), "-1", ":", 1)
		}
		*s = *t.withBounds(bounds)
	case pointerKind:
		s.Shape, s.Element = ir.PointerShape, t.element.source()
		s.Name = s.Element.Name
	case boxKind:
		s.Shape, s.Element, s.Name = ir.DescriptorShape, t.element.source(), t.boxName()
	default:
	}
	return s
}

// withBounds returns an array type with the bounds of one declaration.
func (t *firType) withBounds(bounds []string) *ir.SourceType {
	element := t.element.source()
	return &ir.SourceType{
		Name:  element.Name + ", dimension(" + strings.Join(bounds, ",") + ")",
		Shape: ir.ArrayShape, Size: t.bytes(), Rank: len(t.extents), Element: element,
	}
}

func (t *firType) boxName() string {
	name := t.element.scalar().name
	if t.class {
		name = strings.Replace(name, "type", "class", 1)
	}
	if t.attribute != "" {
		name = strings.Replace(name, "len=*", "len=:", 1)
	}
	if rank := len(t.element.extents); rank > 0 {
		return name + ", " + cmp.Or(t.attribute, "dimension") + "(" + strings.Join(slices.Repeat([]string{":"}, rank), ",") + ")"
	}
	return strings.TrimSuffix(name+", "+t.attribute, ", ")
}

func (t *firType) members() []ir.Field {
	var members []ir.Field
	for _, f := range t.layout().fields {
		member := ir.Field{Name: lastComponent(f.name), Offset: f.offset, Type: f.typ.source()}
		if f.parent {
			// Its components can be named with or without it.
			members = append(members, ir.Field{Offset: f.offset, Type: member.Type})
		}
		members = append(members, member)
	}
	return members
}

// lastComponent drops the name of the type with which flang qualifies a private component.
func lastComponent(name string) string { return name[strings.LastIndexByte(name, '.')+1:] }
