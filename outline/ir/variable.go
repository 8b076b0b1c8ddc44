package ir

import (
	"fmt"
	"strings"

	"omplens/outline/source"
)

// Variable is one of the user's variables, in the user's own words.
type Variable struct {
	Name string
	Type *SourceType // nil if unknown
	Decl source.Pos
}

// MLIR implements [Attribute].
func (v *Variable) MLIR() string {
	return fmt.Sprintf("{name = %s, type = %s}", Quote(v.Name), Quote(v.Type.String()))
}

// Variable returns the variable that an [Alloc] or a [Global] holds, or nil for a temporary.
func (op *Op) Variable() *Variable {
	v, _ := op.Get("variable").(*Variable)
	return v
}

// Shape says how a type's storage is arranged.
type Shape uint8

// The shapes.
const (
	ScalarShape     Shape = iota
	PointerShape          // holds the address of an Element
	ReferenceShape        // the same, but the variable's name stands for the Element
	DescriptorShape       // a Fortran descriptor, whose first word is the address of an Element
	ArrayShape            // Elements side by side, in Rank dimensions
	RecordShape           // Members
)

// SourceType is a type of C, C++ or Fortran.
type SourceType struct {
	Name    string // as the language spells it
	Shape   Shape
	Size    int64 // in bytes; 0 if not constant
	Rank    int
	Element *SourceType
	// Members is called on demand, because most records are never looked into
	// and some contain themselves.
	Members func() []Field
}

// Field is a member of a record. A base class or an anonymous member has no name.
type Field struct {
	Name   string
	Offset int64
	Type   *SourceType
}

func (t *SourceType) String() string {
	if t == nil {
		return "?"
	}
	return t.Name
}

// Initial is a global's initial value, as its integers and addresses. Those that are not listed are 0.
type Initial []Cell

// Cell is an integer, or with a Symbol an address that many bytes into it.
type Cell struct {
	Offset, Size int64
	Value        int64
	Symbol       string
}

// MLIR implements [Attribute].
func (in Initial) MLIR() string {
	cells := make([]string, len(in))
	for i, c := range in {
		cells[i] = fmt.Sprintf("[%d, %d, %s]", c.Offset, c.Value, Quote(c.Symbol))
	}
	return "[" + strings.Join(cells, ", ") + "]"
}
