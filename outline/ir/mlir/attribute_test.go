package mlir_test

import (
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

func TestInteger(t *testing.T) {
	for text, want := range map[ir.Raw]int64{"5 : index": 5, "-3 : si8": -3, "010": 10, "0x1F : ui64": 31, "true": 1, "false": 0} {
		if got, ok := mlir.Integer(text); !ok || got != want {
			t.Errorf("%s: got %d, %t", text, got, ok)
		}
	}
	for _, a := range []ir.Attribute{nil, ir.String("1"), ir.Raw("1.0 : f32"), ir.Raw("0x7F800000 : f32"), ir.Raw("18446744073709551615 : ui64")} {
		if got, ok := mlir.Integer(a); ok {
			t.Errorf("%v: got %d", a, got)
		}
	}
}

func TestElements(t *testing.T) {
	for text, want := range map[ir.Raw][]ir.Attribute{
		`[@a, "b, c", [1, 2], {d = 1}]`: {ir.Symbol("a"), ir.String("b, c"), ir.Raw("[1, 2]"), ir.Raw("{d = 1}")},
		`array<i1: true, false>`:        {ir.Raw("true"), ir.Raw("false")},
		`array<i1>`:                     nil,
		`[]`:                            nil,
		`dense<[1]> : vector<1xi8>`:     nil,
	} {
		if diff := cmp.Diff(want, mlir.Elements(text)); diff != "" {
			t.Errorf("%s:\n%s", text, diff)
		}
	}
}

func TestSegment(t *testing.T) {
	ops := read(t, `%v:3 = "t.def"() : () -> (i1, i1, i1)
		"t.use"(%v#0, %v#1, %v#2) <{operandSegmentSizes = array<i32: 1, 0, 2, 1>}> : (i1, i1, i1) -> ()`)
	v := ops[0].Results
	for i, want := range [][]*ir.Value{v[:1], nil, v[1:], nil, nil} {
		if got := mlir.Segment(ops[1], i); !slices.Equal(got, want) {
			t.Errorf("group %d has %d operands, want %d", i, len(got), len(want))
		}
	}
}

func TestReferences(t *testing.T) {
	got := slices.Collect(mlir.References(ir.Raw(`[@a, "not@one", {k = @"b c"::@d.e}, #t.x<@f>]`)))
	if want := []string{"a", "b c", "d.e", "f"}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}
