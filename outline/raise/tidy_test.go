package raise

import (
	"slices"
	"testing"

	"pgregory.net/rapid"

	"omplens/outline/ir"
	"omplens/outline/source"
)

// randomFunction returns a function of any control flow that computes in locals and prints them.
func randomFunction(t *rapid.T) *ir.Op {
	function := ir.NewOp(ir.Func, source.Pos{})
	r := function.AddRegion()
	b := r.AddBlock("entry")
	emit := func(name string, operands ...*ir.Value) *ir.Op {
		return b.Append(ir.NewOp(name, source.Pos{}, operands...))
	}
	constant := func() *ir.Value {
		return b.Append(ir.NewConstant(rapid.Int64Range(0, 3).Draw(t, "constant"), ir.Int64, source.Pos{})).Result()
	}
	var locals []*ir.Value
	for range 3 {
		locals = append(locals, emit(ir.Alloc).Set("scalar", ir.Unit{}).AddResult(ir.Pointer))
		emit(ir.Store, constant(), locals[len(locals)-1])
	}
	local := func() *ir.Value { return locals[rapid.IntRange(0, len(locals)-1).Draw(t, "local")] }
	load := func() *ir.Value { return emit(ir.Load, local()).AddResult(ir.Int64) }
	for range rapid.IntRange(1, 7).Draw(t, "blocks") {
		r.AddBlock("")
	}
	next := func() *ir.Block { return r.Blocks[rapid.IntRange(1, len(r.Blocks)-1).Draw(t, "next")] }
	emit(ir.Jump).Successors = []*ir.Block{next()}
	for _, b = range r.Blocks[1:] {
		for range rapid.IntRange(0, 3).Draw(t, "statements") {
			operator := rapid.SampledFrom([]string{ir.Add, ir.Sub, ir.Mul}).Draw(t, "operator")
			emit(ir.Store, emit(operator, load(), constant()).AddResult(ir.Int64), local())
		}
		emit(ir.Call, load())
		switch rapid.IntRange(0, 3).Draw(t, "exit") {
		case 0:
			emit(ir.Return)
		case 1:
			emit(ir.Jump).Successors = []*ir.Block{next()}
		case 2:
			emit(ir.Branch, load()).Successors = []*ir.Block{next(), next()}
		default:
			emit(ir.Switch, load()).Set("cases", ir.Ints{1, 2}).Successors = []*ir.Block{next(), next(), next()}
		}
	}
	return function
}

// printed runs a function until it has printed 30 values.
func printed(function *ir.Op) (output []int64) {
	values := map[*ir.Value]int64{} // a local's contents stand under its address
	for b := function.Body().Entry(); b != nil && len(output) < 30; {
		var next *ir.Block
		for _, op := range b.Ops {
			var in []int64
			for _, v := range op.Operands {
				in = append(in, values[v])
			}
			switch op.Name {
			case ir.Constant:
				values[op.Result()] = op.Int("value")
			case ir.Load, ir.Cast:
				values[op.Result()] = in[0]
			case ir.Store:
				values[op.Operands[1]] = in[0]
			case ir.Add:
				values[op.Result()] = in[0] + in[1]
			case ir.Sub:
				values[op.Result()] = in[0] - in[1]
			case ir.Mul:
				values[op.Result()] = in[0] * in[1]
			case ir.Call:
				output = append(output, in[0])
			case ir.Jump:
				next = op.Successors[0]
				for i, arg := range next.Args {
					values[arg] = in[i]
				}
			case ir.Branch:
				next = op.Successors[map[bool]int{false: 1}[in[0] != 0]]
			case ir.Switch:
				next = op.Successors[slices.Index(op.Get("cases").(ir.Ints), in[0])+1]
			}
		}
		b = next
	}
	return output[:min(len(output), 30)]
}

func TestTidyKeepsMeaningAndPromotesEveryLocal(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		function := randomFunction(t)
		want := printed(function)
		Tidy(function)
		if err := ir.Verify(function); err != nil {
			t.Fatal(err)
		}
		if got := printed(function); !slices.Equal(got, want) {
			t.Fatalf("prints %v, and before tidying %v", got, want)
		}
		for op := range function.All() {
			if op.Name == ir.Alloc || op.Name == ir.Load || op.Name == ir.Store {
				t.Fatalf("a %s is left", op.Name)
			}
		}
	})
}
