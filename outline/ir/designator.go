package ir

import (
	"slices"
	"strings"

	"omplens/outline/source"
)

// Designator is the way from a variable to the storage that a list item names.
// Its first step is the variable.
type Designator []Step

// Step is a name, or with an empty Name a subscript, a section or a dereference.
type Step struct {
	Name      string
	Subscript bool // a subscript or a section, and not a dereference
}

// ParseDesignator reads a list item such as (*s).v[0:n], p->q or mesh%vol(1:n).
func ParseDesignator(text string, fortran bool) Designator {
	var steps Designator
	stars := []int{0} // the dereferences that wait for the end of each open parenthesis
	closeGroup := func() {
		steps = append(steps, make(Designator, stars[len(stars)-1])...)
		stars = stars[:len(stars)-1]
	}
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case source.IsWordByte(c):
			start := i
			for i+1 < len(text) && source.IsWordByte(text[i+1]) {
				i++
			}
			if !strings.HasPrefix(text[i+1:], "::") {
				steps = append(steps, Step{Name: text[start : i+1]})
			}
		case c == '[' || c == '(' && fortran:
			i = closing(text, i)
			steps = append(steps, Step{Subscript: true})
		case c == '(':
			stars = append(stars, 0)
		case c == ')' && len(stars) > 1:
			closeGroup()
		case c == '*':
			stars[len(stars)-1]++
		case c == '>':
			steps = append(steps, Step{})
		}
	}
	closeGroup()
	// What an array shaping cast leaves before the variable is not a step from it.
	return steps[max(slices.IndexFunc(steps, func(s Step) bool { return s.Name != "" }), 0):]
}

// closing returns the index of the bracket that closes the one at i.
func closing(text string, i int) int {
	for depth := 0; i < len(text)-1; i++ {
		switch text[i] {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth == 0 {
			break
		}
	}
	return i
}

// CutSection splits a list item into its name and its last run of subscripts, if
// that holds a section: s->v and [0:n], or mesh%vol and (1:n).
func CutSection(text string, fortran bool) (name, section string) {
	start := len(text)
	for i := 0; i < len(text); i++ {
		if text[i] == '[' || text[i] == '(' && fortran {
			start = min(start, i)
			i = closing(text, i)
		} else if text[i] != ' ' {
			start = len(text)
		}
	}
	if !strings.Contains(text[start:], ":") {
		return text, ""
	}
	return strings.TrimSpace(text[:start]), text[start:]
}

// Names returns the variable's name and the members' names.
func (d Designator) Names() []string {
	var names []string
	for _, s := range d {
		if s.Name != "" {
			names = append(names, s.Name)
		}
	}
	return names
}

// Member finds a member of a record, also in its bases and anonymous members.
func (t *SourceType) Member(name string) (Field, bool) {
	if t == nil || t.Shape != RecordShape || t.Members == nil {
		return Field{}, false
	}
	members := t.Members()
	if i := slices.IndexFunc(members, func(f Field) bool { return f.Name == name }); i >= 0 {
		return members[i], true
	}
	for _, base := range members {
		if base.Name != "" {
			continue
		}
		if f, ok := base.Type.Member(name); ok {
			f.Offset += base.Offset
			return f, true
		}
	}
	return Field{}, false
}

// MemberAt returns the member of a record that holds the byte at an offset.
func (t *SourceType) MemberAt(offset int64) (Field, bool) {
	if t.Shape == RecordShape && t.Members != nil {
		for _, f := range slices.Backward(t.Members()) {
			// A flexible array has no size, and an empty base has no bytes of its own.
			if f.Offset <= offset && f.Type != nil && (offset < f.Offset+f.Type.Size || f.Type.Size == 0 && f.Name != "") {
				return f, true
			}
		}
	}
	return Field{}, false
}

// Referent returns what a reference type stands for, and any other type as it is.
func (t *SourceType) Referent() *SourceType {
	if t != nil && t.Shape == ReferenceShape {
		return t.Element
	}
	return t
}

// AnyOffset stands for an offset that is not constant.
const AnyOffset = -1 << 62

// Storage is where a designator leads.
type Storage struct {
	// Hops are the offsets of the pointers that are followed, starting in the variable.
	Hops []int64
	// Offset and Size delimit the storage in the last object. Size is 0 where
	// the storage may be any part of it.
	Offset, Size int64
	// Named is the type of the last name, before its subscripts.
	Named *SourceType
}

// Follow walks d from a variable of type t. It fails where a type is unknown.
func (d Designator) Follow(t *SourceType) (Storage, bool) {
	t = t.Referent()
	s := Storage{Named: t}
	inArray := false // past a subscript, the storage is somewhere in that array
	hop := func() {
		if inArray {
			s.Offset = AnyOffset
		}
		s.Hops, s.Offset, s.Size, t, inArray = append(s.Hops, s.Offset), 0, 0, t.Element, false
	}
	for _, step := range d[min(1, len(d)):] {
		for t != nil && (t.Shape == DescriptorShape || t.Shape == ReferenceShape) {
			hop()
		}
		switch {
		case t == nil:
			return s, false
		case step.Name != "":
			f, ok := t.Member(step.Name)
			if !ok {
				return s, false
			}
			t, s.Named = f.Type, f.Type
			if !inArray {
				s.Offset += f.Offset
			}
		case t.Shape == PointerShape:
			hop()
			inArray = step.Subscript
		case t.Shape == ArrayShape:
			if !inArray {
				s.Size = t.Size
			}
			t, inArray = t.Element, true
		}
	}
	for t != nil && (t.Shape == DescriptorShape || t.Shape == ReferenceShape) {
		hop()
	}
	if t != nil && !inArray && len(d) > 0 && d[len(d)-1].Name != "" {
		s.Size = t.Size
	}
	return s, true
}
