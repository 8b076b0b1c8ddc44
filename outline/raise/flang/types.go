package flang

import (
	"slices"
	"strconv"
	"strings"
	"sync"

	"omplens/outline"
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

type kind uint8

const (
	otherKind   kind = iota // a real, a complex, or something that is only passed on
	integerKind             // a logical too
	characterKind
	recordKind
	arrayKind
	pointerKind
	boxKind
)

const (
	wordBytes = 8
	dynamic   = -1 // an extent or a length that the type does not give
)

// firType is a type of FIR or HLFIR, laid out for a 64-bit target.
type firType struct {
	kind      kind
	raised    ir.Type
	name      string // as Fortran spells it, for a type without an element
	size      int64  // 0 if not constant; see bytes
	align     int64
	element   *firType // what a pointer or a box refers to, or an array, a complex or a string holds
	extents   []int64
	attribute string // "allocatable" or "pointer", of a pointer or a box
	symbol    string // of a record: that of its fir.type_info
	class     bool   // of a box: the dynamic type may be an extension
	// A record's fields are read on demand: most are never used, and a record
	// can refer to itself.
	layout   func() layout
	spelling *ir.SourceType
}

type layout struct {
	fields      []field
	size, align int64
	allocates   bool // it has an allocatable component, at some depth
}

type field struct {
	name   string
	offset int64
	typ    *firType
	parent bool // it is the type that the record extends
}

// types parses each of a module's types once.
type types struct {
	symbols mlir.SymbolTable
	parsed  map[string]*firType
	records map[string]*firType
	// extended holds the names of the derived types that have an extension.
	extended func() map[string]bool
}

func newTypes(symbols mlir.SymbolTable) *types {
	ts := &types{symbols: symbols, parsed: map[string]*firType{}, records: map[string]*firType{}}
	ts.extended = sync.OnceValue(func() map[string]bool {
		names := map[string]bool{}
		for _, op := range symbols {
			if op.Has("parent_type") {
				names[strings.Trim(strings.TrimPrefix(ts.parse(op.Text("parent_type")).name, "type"), "()")] = true
			}
		}
		return names
	})
	return ts
}

func (ts *types) of(v *ir.Value) *firType { return ts.parse(string(v.Type)) }

func (ts *types) parse(text string) *firType {
	t := ts.parsed[text]
	if t == nil {
		t = ts.build(text)
		ts.parsed[text] = t
	}
	return t
}

var pointerAttributes = map[string]string{"!fir.heap": "allocatable", "!fir.ptr": "pointer"}

func (ts *types) build(text string) *firType {
	head, body, _ := strings.Cut(text, "<")
	body = strings.TrimSuffix(body, ">")
	switch head {
	case "!fir.ref", "!fir.heap", "!fir.ptr", "!fir.llvm_ptr":
		return &firType{
			kind: pointerKind, raised: ir.Pointer, size: wordBytes, align: wordBytes,
			element: ts.parse(split(body)[0]), attribute: pointerAttributes[head],
		}
	case "!fir.box", "!fir.class":
		return newBox(ts.parse(split(body)[0]), head == "!fir.class")
	case "!fir.boxchar":
		// The address and the length are where a descriptor has them.
		return &firType{kind: boxKind, raised: ir.Pointer, size: 2 * wordBytes, align: wordBytes, element: character(body + ",?")}
	case "!fir.array", "!hlfir.expr":
		return ts.array(strings.TrimSuffix(split(body)[0], "?"))
	case "!fir.tdesc":
		return &firType{kind: pointerKind, raised: ir.Pointer, size: wordBytes, align: wordBytes, element: ts.parse(body)}
	case "!fir.type":
		return ts.record(body)
	case "tuple":
		return &firType{kind: recordKind, raised: ir.Pointer, name: "tuple", layout: sync.OnceValue(func() layout { return ts.layOut(body, false) })}
	case "!fir.char":
		return character(body)
	case "!fir.logical":
		size, _ := strconv.ParseInt(body, 10, 64)
		return number(integerKind, ir.Type("i"+strconv.FormatInt(8*size, 10)), "logical", size, size)
	case "complex":
		part := ts.parse(body)
		return &firType{raised: ir.Type(text), name: "complex" + strings.TrimPrefix(part.name, "real"), size: 2 * part.size, align: part.align, element: part}
	}
	return builtin(text)
}

var realKinds = map[string][2]int64{"f16": {2, 2}, "bf16": {3, 2}, "f32": {4, 4}, "f64": {8, 8}, "f80": {10, 16}, "f128": {16, 16}}

func builtin(text string) *firType {
	if text == "index" {
		text = string(ir.Int64)
	}
	if kindAndSize, ok := realKinds[text]; ok {
		return number(otherKind, ir.Type(text), "real", kindAndSize[0], kindAndSize[1])
	}
	for prefix, name := range map[string]string{"i": "integer", "ui": "unsigned"} {
		if digits, ok := strings.CutPrefix(text, prefix); ok {
			if bits, err := strconv.ParseInt(digits, 10, 32); err == nil {
				return number(integerKind, ir.Type("i"+digits), name, (bits+7)/8, (bits+7)/8)
			}
		}
	}
	if text == "none" {
		return &firType{kind: characterKind, raised: ir.Pointer, name: "type(*)", align: 1}
	}
	return &firType{raised: ir.Pointer, name: "procedure", size: wordBytes, align: wordBytes}
}

const defaultKind = 4

func number(k kind, raised ir.Type, name string, kindParameter, size int64) *firType {
	if kindParameter != defaultKind {
		name += "(" + strconv.FormatInt(kindParameter, 10) + ")"
	}
	return &firType{kind: k, raised: raised, name: name, size: size, align: size}
}

// character reads "kind" or "kind,length".
func character(body string) *firType {
	width, length, given := strings.Cut(body, ",")
	t := &firType{kind: characterKind, raised: ir.Pointer, name: "character"}
	t.align, _ = strconv.ParseInt(width, 10, 64)
	t.size, t.element = t.align, builtin("i"+strconv.FormatInt(8*t.align, 10))
	if given {
		n, _ := strconv.ParseInt(length, 10, 64)
		t.size *= n
		t.name += "(len=" + strings.Replace(length, "?", "*", 1) + ")"
	}
	return t
}

func newBox(content *firType, class bool) *firType {
	t := &firType{kind: boxKind, raised: ir.Pointer, align: wordBytes, element: content, class: class}
	if content.kind == pointerKind {
		t.element, t.attribute = content.element, content.attribute
	}
	t.size = descriptorBytes(len(t.element.extents), class || t.element.scalar().kind == recordKind)
	return t
}

// array reads "10x?xf64". An array of assumed rank is taken for one element.
func (ts *types) array(body string) *firType {
	var extents []int64
	for body = strings.TrimPrefix(body, "*:"); body != "" && (body[0] == '?' || '0' <= body[0] && body[0] <= '9'); {
		var extent string
		extent, body, _ = strings.Cut(body, "x")
		n, err := strconv.ParseInt(extent, 10, 64)
		if err != nil {
			n = dynamic
		}
		extents = append(extents, n)
	}
	if len(extents) == 0 {
		return ts.parse(body)
	}
	return &firType{kind: arrayKind, raised: ir.Pointer, element: ts.parse(body), extents: extents}
}

// record reads "name{field:type,...}". Inside itself, a record is only its name.
func (ts *types) record(body string) *firType {
	name := body
	if end := strings.IndexAny(body, "({<"); end >= 0 {
		name = body[:end]
	}
	if t := ts.records[name]; t != nil {
		return t
	}
	_, fields, _ := strings.Cut(body, "{")
	fields = strings.TrimSuffix(strings.TrimSuffix(fields, ">"), "}")
	userName, _, _ := strings.Cut(name, "K") // the values of kind parameters follow
	t := &firType{kind: recordKind, raised: ir.Pointer, symbol: name, name: "type(" + strings.TrimPrefix(outline.FortranName(userName), "__builtin_") + ")"}
	t.layout = sync.OnceValue(func() layout {
		l := ts.layOut(fields, true)
		if info := ts.symbols.Lookup(name); info != nil && info.Has("parent_type") && len(l.fields) > 0 {
			l.fields[0].parent = true
		}
		return l
	})
	ts.records[name] = t
	return t
}

func (ts *types) layOut(fields string, named bool) layout {
	l := layout{align: 1}
	if fields == "" {
		return l
	}
	for _, text := range split(fields) {
		var f field
		if named {
			f.name, text, _ = strings.Cut(text, ":")
		}
		f.typ = ts.parse(text)
		align := f.typ.alignment()
		f.offset = roundUp(l.size, align)
		l.fields, l.size, l.align = append(l.fields, f), f.offset+f.typ.bytes(), max(l.align, align)
		l.allocates = l.allocates || f.typ.allocates()
	}
	l.size = roundUp(l.size, l.align)
	return l
}

func roundUp(n, multiple int64) int64 { return (n + multiple - 1) / multiple * multiple }

// split divides a list at the commas that are outside all brackets.
func split(list string) []string {
	var parts []string
	depth, start := 0, 0
	for i := range len(list) {
		switch list[i] {
		case '<', '(', '{':
			depth++
		case '>', ')', '}':
			if i == 0 || list[i-1] != '-' {
				depth--
			}
		case ',':
			if depth == 0 {
				parts, start = append(parts, strings.TrimSpace(list[start:i])), i+1
			}
		}
	}
	return append(parts, strings.TrimSpace(list[start:]))
}

// scalar returns an array's element type, and any other type as it is.
func (t *firType) scalar() *firType {
	if t.kind == arrayKind {
		return t.element
	}
	return t
}

// bytes returns t's size, or 0 if that is not constant.
func (t *firType) bytes() int64 {
	switch t.kind {
	case recordKind:
		return t.layout().size
	case arrayKind:
		size := t.element.bytes()
		for _, n := range t.extents {
			size *= max(n, 0)
		}
		return size
	default:
		return t.size
	}
}

func (t *firType) alignment() int64 {
	if t = t.scalar(); t.kind == recordKind {
		return t.layout().align
	}
	return max(t.align, 1)
}

// inRegister reports whether a value of t is one number or address. All others are raised as memory.
func (t *firType) inRegister() bool {
	return t.kind == otherKind || t.kind == integerKind || t.kind == pointerKind
}

func (t *firType) isCPointer() bool { return t.name == "type(c_ptr)" || t.name == "type(c_funptr)" }

// returnedInMemory reports whether a function's result is too large to be a value.
func (t *firType) returnedInMemory() bool { return !t.inRegister() && !t.isCPointer() }

func (t *firType) holdsDescriptor() bool {
	if t = t.scalar(); t.kind == recordKind {
		return slices.ContainsFunc(t.layout().fields, func(m field) bool { return m.typ.holdsDescriptor() })
	}
	return t.kind == boxKind
}

// allocates reports whether a copy of a t needs storage of its own beyond its bytes.
func (t *firType) allocates() bool {
	if t = t.scalar(); t.kind == recordKind {
		return t.layout().allocates
	}
	return t.kind == boxKind && t.attribute == "allocatable"
}
