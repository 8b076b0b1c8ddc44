package flang_test

import (
	"cmp"
	"slices"
	"strconv"
	"testing"

	"omplens/outline/ir"
	"omplens/outline/raise/flang"
)

// machine runs the raised form of a program that computes with integers, on one
// thread, with one memory for the host and the device.
type machine struct {
	*testing.T
	unit    *flang.Unit
	memory  map[int64]byte
	top     int64
	globals map[string]int64
	symbols map[int64]string
	printed []string
}

type frame struct {
	symbols    ir.Symbols
	values     map[*ir.Value]int64
	iterations map[*ir.Op]int64
}

// execute returns the integers that the main program prints.
func execute(t *testing.T, u *flang.Unit) []string {
	m := &machine{T: t, unit: u, memory: map[int64]byte{}, top: 1 << 20, globals: map[string]int64{}, symbols: map[int64]string{}}
	m.enter(u.Host, u.Host.Lookup("_QQmain").Body(), nil)
	return m.printed
}

func (m *machine) enter(symbols ir.Symbols, r *ir.Region, args []int64) []int64 {
	return m.region(&frame{symbols, map[*ir.Value]int64{}, map[*ir.Op]int64{}}, r, args)
}

func (m *machine) region(f *frame, r *ir.Region, args []int64) []int64 {
	for b := r.Entry(); ; {
		for i, v := range b.Args {
			f.values[v] = args[i]
		}
		for _, op := range b.Ops {
			args = make([]int64, len(op.Operands))
			for i, v := range op.Operands {
				args[i] = f.values[v]
			}
			if !op.IsTerminator() {
				for i, result := range m.step(f, op, args) {
					if i < len(op.Results) {
						f.values[op.Results[i]] = result
					}
				}
			}
		}
		switch last := b.Terminator(); last.Name {
		case ir.Jump:
			b = last.Successors[0]
		case ir.Branch:
			b = last.Successors[truth(args[0] == 0)]
		case ir.Switch:
			b = last.Successors[slices.Index(last.Get("cases").(ir.Ints), args[0])+1]
		default:
			return args
		}
	}
}

func truth(b bool) int64 {
	if b {
		return 1
	}
	return 0
}

var operators = map[string]func(a, b int64) int64{
	ir.Add: func(a, b int64) int64 { return a + b }, "+": func(a, b int64) int64 { return a + b },
	ir.Sub: func(a, b int64) int64 { return a - b }, ir.Mul: func(a, b int64) int64 { return a * b },
	ir.Div: func(a, b int64) int64 { return a / b }, ir.Rem: func(a, b int64) int64 { return a % b },
	"&": func(a, b int64) int64 { return a & b }, "|": func(a, b int64) int64 { return a | b },
	"^":   func(a, b int64) int64 { return a ^ b },
	"max": func(a, b int64) int64 { return max(a, b) }, "min": func(a, b int64) int64 { return min(a, b) },
}

var relations = map[string][]int{"eq": {0}, "ne": {-1, 1}, "lt": {-1}, "le": {-1, 0}, "gt": {1}, "ge": {0, 1}}

func (m *machine) step(f *frame, op *ir.Op, args []int64) []int64 {
	if operator := operators[cmp.Or(op.Text("operator"), op.Name)]; operator != nil {
		return []int64{operator(args[0], args[1])}
	}
	switch op.Name {
	case ir.Constant:
		return []int64{op.Int("value")}
	case ir.Cast, ir.Compute, ir.MapInfo, ir.Undefined:
		return append(args, 0)
	case ir.Compare:
		return []int64{truth(slices.Contains(relations[op.Text("predicate")], cmp.Compare(args[0], args[1])))}
	case ir.Select:
		return args[1+truth(args[0] == 0):]
	case ir.Chosen:
		return []int64{1}
	case ir.Iterate:
		n := f.iterations[op]
		f.iterations[op] = (n + 1) * truth(n < args[0])
		return []int64{truth(n < args[0]), n}
	case ir.Call:
		return m.call(f, op.Text("callee"), args)
	case ir.Target:
		m.launch(op, args)
	case ir.Teams, ir.Parallel:
		m.region(f, op.Body(), nil)
	case "fir.destroy", ir.Barrier, ir.Wait, ir.Depend, ir.OnDevice, ir.Lock, ir.Unlock, ir.EnterData, ir.ExitData, ir.Update:
	default:
		return []int64{m.access(op, args)}
	}
	return nil
}

func (m *machine) access(op *ir.Op, args []int64) (result int64) {
	size := op.Int("size")
	switch op.Name {
	case ir.Alloc:
		return m.allocate(append(args, size)[0])
	case ir.Address:
		return m.address(op.Text("symbol"))
	case ir.Offset:
		result = args[0] + op.Int("constant")
		for i := 1; i < len(args); i += 2 {
			result += args[i] * args[i+1]
		}
	case ir.Load:
		for i := range size {
			result |= int64(m.memory[args[0]+i]) << (8 * i)
		}
		result = result << (64 - 8*size) >> (64 - 8*size)
	case ir.Store:
		m.store(args[0], args[1], size)
	case ir.Copy:
		m.copy(args[0], args[1], args[2])
	default:
		m.Fatalf("%s at %s has no meaning here", op.Name, op.Loc)
	}
	return result
}

func (m *machine) store(value, address, size int64) {
	for i := range size {
		m.memory[address+i] = byte(value >> (8 * i))
	}
}

func (m *machine) address(symbol string) int64 {
	if m.globals[symbol] == 0 {
		op := m.unit.Host.Lookup(symbol)
		m.globals[symbol] = m.allocate(op.Int("size"))
		m.symbols[m.globals[symbol]] = symbol
		initial, _ := op.Get("initial").(ir.Initial)
		for _, cell := range initial {
			if cell.Symbol != "" {
				cell.Value += m.address(cell.Symbol)
			}
			m.store(cell.Value, m.globals[symbol]+cell.Offset, cell.Size)
		}
	}
	return m.globals[symbol]
}

func (m *machine) allocate(bytes int64) int64 {
	m.top += max(bytes, 1)
	return m.top - max(bytes, 1)
}

func (m *machine) copy(to, from, bytes int64) {
	for i := range bytes {
		m.memory[to+i] = m.memory[from+i]
	}
}

func (m *machine) launch(target *ir.Op, args []int64) {
	for i, v := range target.Operands {
		if it := v.Def.Item(); it.Capture == ir.ByCopy {
			private := m.allocate(it.Type.Size)
			m.copy(private, args[i], it.Type.Size)
			args[i] = private
		}
	}
	m.enter(m.unit.Device, target.Body(), args)
}

func (m *machine) call(f *frame, callee string, args []int64) []int64 {
	if callee == "" {
		callee, args = m.symbols[args[0]], args[1:]
	}
	switch body := f.symbols.Lookup(callee).Body(); {
	case body != nil:
		return m.enter(f.symbols, body, args)
	case callee == "malloc":
		address := m.allocate(args[0])
		for i := range args[0] {
			m.memory[address+i] = 0xa5 // so that nothing is null by luck
		}
		return []int64{address}
	case callee == "_FortranAioOutputInteger32", callee == "_FortranAioOutputInteger64":
		m.printed = append(m.printed, strconv.FormatInt(args[1], 10))
	}
	return []int64{0}
}
