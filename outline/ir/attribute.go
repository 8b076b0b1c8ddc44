package ir

import (
	"fmt"
	"strconv"
	"strings"
)

// Attribute is constant data on an operation. It is immutable, so clones share it.
type Attribute interface {
	// MLIR returns the attribute in MLIR's syntax.
	MLIR() string
}

// The plain attributes.
type (
	// Unit says something by being there.
	Unit struct{}
	// Int is a 64-bit integer.
	Int int64
	// Ints is a list of 64-bit integers.
	Ints []int64
	// String is text.
	String string
	// Symbol refers to a function, a global or a recipe.
	Symbol string
	// Raw is any other attribute, kept as it was written.
	Raw string
)

// MLIR implements [Attribute].
func (Unit) MLIR() string { return "unit" }

// MLIR implements [Attribute].
func (a Int) MLIR() string { return strconv.FormatInt(int64(a), 10) + " : i64" }

// MLIR implements [Attribute].
func (a Ints) MLIR() string {
	if len(a) == 0 {
		return "array<i64>"
	}
	return "array<i64: " + strings.ReplaceAll(strings.Trim(fmt.Sprint([]int64(a)), "[]"), " ", ", ") + ">"
}

// MLIR implements [Attribute].
func (a String) MLIR() string { return Quote(string(a)) }

// MLIR implements [Attribute].
func (a Symbol) MLIR() string { return "@" + Identifier(string(a)) }

// MLIR implements [Attribute].
func (a Raw) MLIR() string { return string(a) }

// Quote returns s as an MLIR string literal.
func Quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for _, c := range []byte(s) {
		switch {
		case c == '\\':
			b.WriteString(`\\`)
		case c == '"' || c < ' ' || c > '~':
			fmt.Fprintf(&b, `\%02X`, c)
		default:
			b.WriteByte(c)
		}
	}
	b.WriteByte('"')
	return b.String()
}

// Identifier returns name as it stands if MLIR accepts it bare, and otherwise quoted.
func Identifier(name string) string {
	for i, c := range []byte(name) {
		letter := c == '_' || 'a' <= c|0x20 && c|0x20 <= 'z'
		if !letter && (i == 0 || c != '$' && c != '.' && (c < '0' || c > '9')) {
			return Quote(name)
		}
	}
	if name == "" {
		return `""`
	}
	return name
}

// Named is an attribute under its name.
type Named struct {
	Name  string
	Value Attribute
}

// Attributes is a dictionary that keeps its order.
type Attributes []Named

// Get returns the attribute of that name, or nil.
func (as Attributes) Get(name string) Attribute {
	for _, a := range as {
		if a.Name == name {
			return a.Value
		}
	}
	return nil
}

// Set adds or replaces an attribute.
func (as *Attributes) Set(name string, value Attribute) {
	for i := range *as {
		if (*as)[i].Name == name {
			(*as)[i].Value = value
			return
		}
	}
	*as = append(*as, Named{name, value})
}

// Get returns op's property or attribute of that name, or nil.
func (op *Op) Get(name string) Attribute {
	if a := op.Properties.Get(name); a != nil {
		return a
	}
	return op.Attributes.Get(name)
}

// Has reports whether op has a property or attribute of that name.
func (op *Op) Has(name string) bool { return op.Get(name) != nil }

// Set gives op an attribute and returns op.
func (op *Op) Set(name string, value Attribute) *Op {
	op.Attributes.Set(name, value)
	return op
}

// Int returns an [Int] attribute, or 0.
func (op *Op) Int(name string) int64 {
	n, _ := op.Get(name).(Int)
	return int64(n)
}

// Text returns a [String], [Symbol] or [Raw] attribute without its punctuation, or "".
func (op *Op) Text(name string) string {
	switch a := op.Get(name).(type) {
	case String:
		return string(a)
	case Symbol:
		return string(a)
	case Raw:
		return string(a)
	}
	return ""
}
