package flang

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"omplens/outline"
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
	"omplens/outline/source"
)

// variableName returns the user's name in a unique name, or "" for flang's own data.
func variableName(unique string) string {
	if !strings.HasPrefix(unique, "_Q") || strings.HasPrefix(unique, "_QQ") || strings.Contains(unique, ".") {
		return ""
	}
	return outline.FortranName(unique)
}

// spelling returns name in the letter case that it has on the line of a declaration.
func (u *Unit) spelling(name string, declared source.Pos) string {
	if !declared.Known() {
		return name
	}
	file := u.Sources(declared.File)
	if file == nil {
		return name
	}
	for word := range strings.FieldsFuncSeq(file.Line(declared.Line), func(r rune) bool { return r > unicode.MaxASCII || !source.IsWordByte(byte(r)) }) {
		if strings.EqualFold(word, name) {
			return word
		}
	}
	return name
}

func (u *Unit) variable(name string, t *ir.SourceType, declared source.Pos) *ir.Variable {
	return &ir.Variable{Name: u.spelling(name, declared), Type: t, Decl: declared}
}

func (u *Unit) procedureName(fn *ir.Op) string {
	name := outline.FortranName(cmp.Or(fn.Text("fir.internal_name"), fn.Text("sym_name")))
	if fn.Text("sym_name") == "_QQmain" {
		name = strings.ToLower(cmp.Or(fn.Text("fir.bindc_name"), name))
	}
	return u.spelling(name, fn.Loc)
}

var kindSuffix = regexp.MustCompile(`\b(\d+)_\d+\b`)

// itemSpelling undoes what flang adds to a list item: the kinds of literals, the
// parent components on the way to an inherited one, and its mark on an implicit member.
func (ts *types) itemSpelling(name string) string {
	if path, implicit := strings.CutSuffix(name, implicitMember); implicit {
		name = strings.ReplaceAll(path, ".", "%")
	}
	parts := strings.Split(kindSuffix.ReplaceAllString(name, "$1"), "%")
	spelling := parts[0]
	for i := 1; i < len(parts); i++ {
		if i == len(parts)-1 || !ts.extended()[parts[i]] {
			spelling += "%" + parts[i]
		}
	}
	return spelling
}

// spellBounds writes the dimensions of a fir.shape or a fir.shape_shift as they were declared.
func spellBounds(shape *ir.Op) []string {
	var bounds []string
	if shape.Name == "fir.shape" {
		for _, extent := range shape.Operands {
			bounds = append(bounds, cmp.Or(spell(extent), ":"))
		}
		return bounds
	}
	for i := 0; shape.Name == "fir.shape_shift" && i < len(shape.Operands); i += 2 {
		lower, upper := spell(shape.Operands[i]), spellUpper(shape.Operands[i], shape.Operands[i+1])
		switch {
		case lower == "" || upper == "":
			bounds = append(bounds, ":")
		case lower == "1":
			bounds = append(bounds, upper)
		default:
			bounds = append(bounds, lower+":"+upper)
		}
	}
	return bounds
}

// spellUpper finds the upper bound, from which flang computed the extent as upper-lower+1.
func spellUpper(lower, extent *ir.Value) string {
	first, constantLower := literal(lower)
	if n, constant := literal(extent); constant && constantLower {
		return strconv.FormatInt(first+n-1, 10)
	}
	if clamp := extent.DefinedBy("arith.select"); clamp != nil {
		if sum := clamp.Operands[1].DefinedBy("arith.addi"); sum != nil && sum.Operands[0].DefinedBy("arith.subi") != nil {
			return spell(sum.Operands[0].Def.Operands[0])
		}
	}
	if extent.DefinedBy("fir.assumed_size_extent") != nil {
		return "*"
	}
	return ""
}

// maxSpelling bounds the depth of an expression that is worth showing in a type.
const maxSpelling = 6

var spelledOperators = map[string]string{"arith.addi": "+", "arith.subi": "-", "arith.muli": "*", "arith.divsi": "/"}

// spell writes a specification expression, or returns "" if it is not simple.
func spell(v *ir.Value) string { return spellWithin(v, maxSpelling) }

func spellWithin(v *ir.Value, depth int) string {
	if n, constant := literal(v); constant {
		return strconv.FormatInt(n, 10)
	}
	op := unconverted(v).Def
	if op == nil || depth == 0 {
		return ""
	}
	switch op.Name {
	case "fir.assumed_size_extent":
		return "*"
	case "hlfir.declare":
		return variableName(op.Text("uniq_name"))
	case "fir.load":
		return spellWithin(op.Operands[0], depth-1)
	case "fir.box_dims":
		dimension, _ := literal(op.Operands[1])
		inquiry := []string{"lbound", "size", "stride"}[slices.Index(op.Results, unconverted(v))]
		return enclose(inquiry+"(%s,"+strconv.FormatInt(dimension+1, 10)+")", spellWithin(op.Operands[0], depth-1))
	case "hlfir.no_reassoc":
		return enclose("(%s)", spellWithin(op.Operands[0], depth-1))
	case "arith.select":
		if isClamp(op) {
			return spellWithin(op.Operands[1], depth-1)
		}
	case "hlfir.designate":
		if len(op.Operands) == 1 && op.Has("component") {
			return enclose("%s%%"+op.Text("component"), spellWithin(op.Operands[0], depth-1))
		}
	}
	if operator := spelledOperators[op.Name]; operator != "" {
		if a, b := spellWithin(op.Operands[0], depth-1), spellWithin(op.Operands[1], depth-1); a != "" && b != "" {
			return a + operator + b
		}
	}
	return ""
}

func enclose(format, text string) string {
	if text == "" {
		return ""
	}
	return fmt.Sprintf(format, text)
}

// unconverted returns the value of flang's of which v is a conversion, or v.
func unconverted(v *ir.Value) *ir.Value {
	for v.DefinedBy("fir.convert") != nil {
		v = v.Def.Operands[0]
	}
	return v
}

// literal returns a value of flang's if it is an integer constant.
func literal(v *ir.Value) (int64, bool) {
	if op := unconverted(v).DefinedBy("arith.constant"); op != nil && op.Result().Type[0] == 'i' {
		return mlir.Integer(op.Get("value"))
	}
	return 0, false
}
