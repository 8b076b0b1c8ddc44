package mlir_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
	"omplens/outline/source"
)

var (
	anyText = rapid.OneOf(rapid.SampledFrom([]string{"", "x", "x_1", "0", "bb0", "bb1", "a b", "unit"}), rapid.String())
	anyType = rapid.SampledFrom([]ir.Type{
		ir.Bool, ir.Pointer, "(i32) -> i32", "() -> ((i1) -> (), f64)", "!fir.array<?x3x!fir.type<_QMaTb{c:i8}>>",
	})
	anyAttribute = rapid.OneOf(
		rapid.Just[ir.Attribute](ir.Unit{}),
		rapid.Map(rapid.Int64(), func(n int64) ir.Attribute { return ir.Int(n) }),
		rapid.Map(rapid.SliceOf(rapid.Int64()), func(n []int64) ir.Attribute { return ir.Ints(n) }),
		rapid.Map(anyText, func(s string) ir.Attribute { return ir.String(s) }),
		rapid.Map(anyText, func(s string) ir.Attribute { return ir.Symbol(s) }),
		rapid.Map(anyText, func(s string) ir.Attribute { return ir.Raw("#t.a<[" + ir.Quote(s) + "], () -> ()>") }),
	)
	anyDictionary = rapid.SliceOfN(rapid.Custom(func(t *rapid.T) ir.Named {
		return ir.Named{Name: anyText.Draw(t, "key"), Value: anyAttribute.Draw(t, "value")}
	}), 0, 2)
	few = rapid.IntRange(0, 2)
)

// fill gives a region blocks of operations. Any of them may use any value of the
// region or of those around it, and go to any block, so there are forward references.
func fill(t *rapid.T, r *ir.Region, visible []*ir.Value, depth int) {
	var ops []*ir.Op
	for range rapid.IntRange(0, 3).Draw(t, "blocks") {
		b := r.AddBlock(anyText.Draw(t, "label"))
		for range few.Draw(t, "arguments") {
			visible = append(visible, b.AddArg(anyType.Draw(t, "type"), anyText.Draw(t, "hint")))
		}
		for range few.Draw(t, "operations") {
			op := b.Append(anyOp(t))
			ops, visible = append(ops, op), append(visible, op.Results...)
		}
	}
	for _, op := range ops {
		if len(visible) > 0 {
			op.Operands = rapid.SliceOfN(rapid.SampledFrom(visible), 0, 3).Draw(t, "operands")
		}
		op.Successors = rapid.SliceOfN(rapid.SampledFrom(r.Blocks), 0, 2).Draw(t, "successors")
		for range min(depth, few.Draw(t, "regions")) {
			fill(t, op.AddRegion(), slices.Clone(visible), depth-1)
		}
	}
}

func anyOp(t *rapid.T) *ir.Op {
	file := "/" + rapid.StringMatching(`[a-z "\\é]+`).Draw(t, "file")
	op := ir.NewOp("t."+anyText.Draw(t, "name"), source.Pos{File: file, Line: 1 + few.Draw(t, "line"), Column: few.Draw(t, "column")})
	if rapid.Bool().Draw(t, "named location") {
		op.RawLoc = fmt.Sprintf(`"n"(%s:%d:%d)`, ir.Quote(file), op.Loc.Line, op.Loc.Column)
	}
	op.Properties, op.Attributes = anyDictionary.Draw(t, "properties"), anyDictionary.Draw(t, "attributes")
	for range few.Draw(t, "results") {
		op.AddResult(anyType.Draw(t, "type")).Name = anyText.Draw(t, "hint")
	}
	return op
}

// structure describes all of a module but its hints, without using the printer.
func structure(module *ir.Op) string {
	var b strings.Builder
	numbers := map[any]int{}
	number := func(x any) int {
		if numbers[x] == 0 {
			numbers[x] = len(numbers) + 1
		}
		return numbers[x]
	}
	values := func(kind string, list []*ir.Value) {
		for _, v := range list {
			fmt.Fprintln(&b, kind, number(v), v.Type)
		}
	}
	for op := range module.All() {
		fmt.Fprintf(&b, "%q in %d at %v %s\n", op.Name, number(op.Block), op.Loc, op.RawLoc)
		for i, a := range slices.Concat(op.Properties, op.Attributes) {
			fmt.Fprintf(&b, "%t %q %T %[3]v\n", i < len(op.Properties), a.Name, a.Value)
		}
		values("operand", op.Operands)
		values("result", op.Results)
		for _, next := range op.Successors {
			fmt.Fprintln(&b, "successor", number(next))
		}
		for _, r := range op.Regions {
			fmt.Fprintln(&b, "region")
			for _, block := range r.Blocks {
				fmt.Fprintln(&b, "block", number(block))
				values("argument", block.Args)
			}
		}
	}
	return b.String()
}

func TestPrintThenReadGivesTheSameModule(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		module := ir.NewOp(ir.Module, source.Pos{File: "/m", Line: 1})
		fill(t, module.AddRegion(), nil, 2)
		text := mlir.Print(module)
		again, err := mlir.Read(text)
		if err != nil {
			t.Fatalf("%v in\n%s", err, text)
		}
		if diff := cmp.Diff(structure(module), structure(again)); diff != "" {
			t.Fatalf("%s\nin\n%s", diff, text)
		}
		if diff := cmp.Diff(text, mlir.Print(again)); diff != "" {
			t.Fatal(diff)
		}
	})
}
