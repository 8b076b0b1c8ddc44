package analysis

import (
	"fmt"
	"slices"
	"strings"

	"omplens/analysis/flow"
	"omplens/analysis/poly"
	"omplens/outline/ir"
)

// parameter describes one item for the kernel's signature.
func (k *Kernel) parameter(it *Item) Parameter {
	p := Parameter{Name: k.file.Name(it.Item), Type: k.typeName(it), Transfer: transfer(it.Item)}
	p.Range = k.file.Unit.ItemPlace(k.Target, it.Item)
	p.Implied, p.Traffic.Known = k.implied(it.Item), !mayCopy(it.Flags, it.Capture)
	accesses, escapes := it.Accesses(), it.PassedOn()
	own := len(accesses)
	for _, o := range it.Objects {
		accesses = append(accesses, k.behind(o, it)...)
	}
	var reads, writes []*flow.Access
	for i, a := range accesses {
		if !a.Write {
			// Reading a pointer on the way to its data is not worth a mention.
			if !a.IsPlumbing() && !k.Place(a.Object).IsDescriptor() {
				reads = append(reads, a)
			}
			continue
		}
		writes = append(writes, a)
		p.Out = p.Out || i >= own || comesBack(it.Item)
	}
	p.In, p.Out = len(reads) > 0 || escapes || it.Capture == ir.ByCopy, p.Out || escapes && comesBack(it.Item)

	var phrases []string
	scalar := it.Type != nil && it.Type.Referent().Shape == ir.ScalarShape
	if len(reads) > 0 && !scalar {
		phrases = append(phrases, "reads "+k.describe(reads))
	}
	if len(writes) > 0 && it.Reduction == "" {
		phrases = append(phrases, "writes "+k.describe(writes))
	}
	if escapes {
		phrases = append(phrases, "passed on")
	}
	p.Access = strings.Join(phrases, "; ")
	return p
}

// behind returns the accesses to what the pointers in an item's storage lead to,
// as far as no other item stands for it.
func (k *Kernel) behind(o *flow.Object, it *Item) []*flow.Access {
	var accesses []*flow.Access
	for _, child := range o.Children {
		inside := !slices.Contains(it.Objects, o) || it.Size == 0 || it.Offset <= child.At && child.At < it.Offset+it.Size
		if inside && k.ItemOf(child) == nil {
			accesses = slices.Concat(accesses, child.Accesses, k.behind(child, it))
		}
	}
	return accesses
}

// comesBack reports whether a map may bring the kernel's writes back: the item's
// own, or the one that made its data present.
func comesBack(it *ir.Item) bool {
	return it.Capture != ir.ByCopy && (it.Flags&(ir.From|ir.Present) != 0 || it.Clause != "map" && it.Flags&ir.To == 0)
}

// Name returns an item as the user spelled it, without its last section.
func (f *File) Name(it *ir.Item) string { return it.Name(f.Unit.Fortran()) }

// typeName gives a C section the type of the array that it maps, such as double[n].
func (k *Kernel) typeName(it *Item) string {
	t := it.Type.Referent()
	if length := it.Length(); length != "" && t != nil && t.Shape == ir.PointerShape {
		element, extents, _ := strings.Cut(t.Element.String(), "[")
		return strings.TrimSuffix(fmt.Sprintf("%s[%s][%s", element, length, extents), "[")
	}
	if it.Capture == ir.ByCopy {
		return strings.TrimPrefix(t.String(), "const ")
	}
	return t.String()
}

func transfer(it *ir.Item) string {
	var text string
	switch {
	case it.Reduction != "":
		return "reduction(" + it.Reduction + ")"
	case it.Clause != "" && it.Clause != "map":
		return it.Clause
	case it.Capture == ir.ByCopy:
		text = "by value"
	case it.Capture == ir.ByPointer && it.Clause == "" && it.Flags == 0:
		text = "must be present"
	case strings.ContainsAny(it.Spelling, "[(") && it.Clause == "map":
		text = "map(" + it.Flags.MapType() + ": " + it.Spelling + ")"
	default:
		text = "map(" + it.Flags.MapType() + ")"
	}
	if it.Implicit {
		text += ", implicit"
	}
	return text
}

// describe lists what some accesses touch, with the section where it is known.
func (k *Kernel) describe(accesses []*flow.Access) string {
	const mostNames, longestSection = 6, 32
	var names []string
	groups := map[string][]*flow.Access{}
	for _, a := range accesses {
		name := k.Name(a)
		if groups[name] == nil {
			names = append(names, name)
		}
		groups[name] = append(groups[name], a)
	}
	for i, name := range names {
		if section := k.section(groups[name], name); len(section) <= longestSection {
			names[i] += section
		}
	}
	if len(names) > mostNames {
		names = append(names[:mostNames], "...")
	}
	return strings.Join(names, ", ")
}

// section returns the part of an array that accesses cover, in the language's own notation, or "".
func (k *Kernel) section(accesses []*flow.Access, name string) string {
	var hull []flow.Span
	for _, a := range accesses {
		spans, ok := k.elements(a, name)
		if !ok || a.Object != accesses[0].Object || hull != nil && len(hull) != len(spans) {
			return ""
		}
		if hull == nil {
			hull = spans
		}
		for i := range hull {
			if hull[i], ok = hull[i].Hull(spans[i]); !ok || !hull[i].Exact {
				return ""
			}
		}
	}
	var parts []string
	for _, span := range hull {
		end := span.High
		if !k.file.Unit.Fortran() {
			end = span.High.Sub(span.Low).Plus(1) // C gives a length
		}
		low, lowNamed := k.format(span.Low)
		high, highNamed := k.format(end)
		if !lowNamed || !highNamed {
			return ""
		}
		if !span.Low.Equal(span.High) {
			low += ":" + high
		}
		parts = append(parts, low)
	}
	if k.file.Unit.Fortran() {
		return "(" + strings.Join(parts, ", ") + ")"
	}
	return "[" + strings.Join(parts, "") + "]"
}

// elements returns the subscripts that an access covers in the array of that name.
func (k *Kernel) elements(a *flow.Access, name string) ([]flow.Span, bool) {
	if k.file.Unit.Fortran() {
		return a.Subscripts()
	}
	array := k.Place(a.Object)
	element := array.Type
	if element != nil && !array.Indirect {
		element = element.Element
	}
	isArray := array.Indirect || array.Type != nil && array.Type.Shape == ir.ArrayShape
	if !isArray || array.Name != name || element == nil || element.Shape == ir.ArrayShape {
		return nil, false
	}
	span, known := a.Bytes()
	low, lowWhole := span.Low.Div(poly.Const(element.Size))
	end, endWhole := span.High.Plus(1).Div(poly.Const(element.Size))
	return []flow.Span{{Low: low, High: end.Plus(-1), Exact: span.Exact}}, known && lowWhole && endWhole
}
