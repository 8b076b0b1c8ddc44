package effect

import (
	"strings"

	"omplens/outline/ir"
)

// plain gives the instruction of each operation that keeps its operands.
var plain = map[string]Op{
	ir.Alloc: Alloc, ir.Load: Load, ir.Store: Store, ir.Copy: Copy, ir.Fill: Fill, ir.Offset: Offset,
	ir.Add: Add, ir.Sub: Sub, ir.Mul: Mul, ir.Div: Div, ir.Rem: Rem, ir.Compare: Compare, ir.Select: Select,
	ir.Compute: Compute, ir.Call: Call, ir.Member: Unknown, ir.Iterate: Iterate,
	ir.Teams: Region, ir.Parallel: Region, ir.Barrier: Wait, ir.Wait: Wait, ir.Depend: Depend,
	ir.OnDevice: OnDevice, ir.DeviceAddress: DeviceAddress,
	ir.Jump: Jump, ir.Unwind: Jump, ir.Branch: Branch, ir.Switch: Switch, ir.Return: Return, ir.Unreachable: Stop,
}

var constructs = map[string]Kind{ir.Target: Target, ir.EnterData: Enter, ir.ExitData: Exit, ir.Update: Update}

// instruction reduces one operation, and reports whether it needs an instruction at all.
func (b *body) instruction(op *ir.Op) (Instruction, bool) {
	in := Instruction{Pos: b.pos(op.Loc)}
	if kind, offloads := constructs[op.Name]; offloads {
		return b.offload(in, kind, op), true
	}
	code, known := plain[op.Name]
	switch {
	case !op.Raised():
		code = Opaque
	case !known, op.Pure() && (len(op.Results) == 0 || b.register(op.Result()) < 0):
		return in, false
	}
	in.Op, in.Operands, in.Atomic = code, b.operands(op.Operands...), op.Has("atomic")
	if len(op.Results) > 0 && b.register(op.Result()) >= 0 {
		in.Class, in.Result = classOf(op.Result().Type), b.register(op.Result())
	}
	if op.IsTerminator() {
		in.More = &More{}
	}
	b.describe(&in, op)
	return in, true
}

func flag(set bool) int64 {
	if set {
		return 1
	}
	return 0
}

// describe carries an operation's attributes over.
func (b *body) describe(in *Instruction, op *ir.Op) {
	switch in.Op {
	case Alloc:
		in.Number, in.Text = op.Int("size"), b.nameOf(op.Result())
	case Load, Copy, Fill:
		in.Number, in.Text = op.Int("size"), b.nameOf(op.Operands[0])
	case Store:
		in.Number, in.Text, in.Class = op.Int("size"), b.nameOf(op.Operands[1]), classOf(op.Operands[0].Type)
	case Offset:
		in.Number = op.Int("constant")
	case Compare:
		in.Number, in.Text = flag(op.Has("unsigned")), b.own(op.Text("predicate"))
	case Compute:
		if in.Text = b.own(op.Text("operator")); op.Has("offset") {
			in.Op, in.Number, in.More = Part, op.Int("offset"), &More{Numbers: []int64{op.Int("size")}}
		}
	case Call:
		if in.Text = b.own(op.Text("callee")); in.Text != "" {
			b.side.need(in.Text)
		}
		if extents, ok := op.Get("extents").(ir.Ints); ok {
			in.More = &More{Numbers: extents}
		}
	case Iterate:
		in.Operands = append(in.Operands, b.register(op.Results[1]))
	case Region:
		in.More = &More{Body: b.code(op.Body())}
	case Depend:
		in.Number = flag(op.Has("out"))
	case Branch:
		in.Number = flag(op.Has("guard"))
	case Switch:
		in.Numbers, _ = op.Get("cases").(ir.Ints)
	default:
	}
}

// nameOf returns the variable through which an address is reached, or "".
func (b *body) nameOf(address *ir.Value) string {
	base, _, _ := address.Base()
	if load := base.DefinedBy(ir.Load); load != nil && load.Operands[0].Uncast().DefinedBy(ir.Offset) == nil {
		base = load.Operands[0].Uncast()
	}
	switch symbol := base.Symbol(); {
	case symbol != "":
		if global := b.raised.Host.Lookup(symbol); global != nil && global.Variable() != nil {
			return b.own(global.Variable().Name)
		}
		return ""
	case base.DefinedBy(ir.Alloc) != nil:
		if v := base.Def.Variable(); v != nil {
			return b.own(v.Name)
		}
		return ""
	case base.Name == "this" || strings.Contains(base.Name, "."):
		return ""
	}
	return b.own(base.Name)
}
