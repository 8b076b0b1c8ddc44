package ir

// Place is storage under the name that the user has for it.
type Place struct {
	Name string // "" if it has none
	Type *SourceType
	// Indirect is whether Name is a pointer to the storage, and not the storage itself.
	Indirect bool
	// inside is whether the storage is part of a library's class, whose members mean nothing to the user.
	inside bool
}

// Place returns the storage of a variable, which may be nil.
func (v *Variable) Place() Place {
	if v == nil {
		return Place{}
	}
	return Place{Name: v.Name, Type: v.Type}
}

// IsDescriptor reports whether the storage is a Fortran descriptor.
func (p Place) IsDescriptor() bool { return p.Type != nil && p.Type.Shape == DescriptorShape }

// Pointee returns what a pointer, a reference or a descriptor leads to.
func (p Place) Pointee() Place {
	if p.Type == nil || p.Type.Shape == RecordShape || p.Type.Shape == ScalarShape {
		return Place{Name: p.Name}
	}
	return Place{Name: p.Name, Type: p.Type.Element, Indirect: p.Type.Shape == PointerShape}
}

// Member returns the innermost member at an offset. Elements go under their array's name.
func (p Place) Member(offset int64, fortran bool) Place {
	for p.Type != nil {
		if p.Type.Size > 0 && offset != AnyOffset {
			offset = (offset%p.Type.Size + p.Type.Size) % p.Type.Size
		}
		if p.Type.Shape == ArrayShape {
			p.Type, p.Indirect = p.Type.Element, false
			continue
		}
		field, ok := p.Type.MemberAt(offset)
		if !ok {
			break
		}
		p, offset = p.field(field, fortran), offset-field.Offset
	}
	return p
}

func (p Place) field(f Field, fortran bool) Place {
	separator := "."
	switch {
	case p.inside || isReserved(f.Name):
		return Place{Name: p.Name, Type: f.Type, inside: true}
	case f.Name == "":
		return Place{Name: p.Name, Type: f.Type, Indirect: p.Indirect}
	case fortran:
		separator = "%"
	case p.Name == "this":
		return Place{Name: f.Name, Type: f.Type}
	case p.Indirect:
		separator = "->"
	}
	return Place{Name: p.Name + separator + f.Name, Type: f.Type}
}

// isReserved reports whether C and C++ keep a name for their own libraries.
func isReserved(name string) bool {
	return len(name) > 1 && name[0] == '_' && (name[1] == '_' || 'A' <= name[1] && name[1] <= 'Z')
}
