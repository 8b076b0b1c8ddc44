package flang

import (
	"fmt"
	"strings"
	"sync"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
	"omplens/outline/raise"
)

// module is one side's HLFIR, and what has been raised of it.
type module struct {
	unit         *Unit
	root         *ir.Op
	symbols      mlir.SymbolTable
	members      []*ir.Op
	functions    []*ir.Op // those with a body
	addressed    func() map[string]bool
	types        *types
	raised       map[string]*ir.Op
	outputs      map[string][]int // see outputsOf
	commonBlocks func() map[string]*ir.Variable
}

func newModule(u *Unit, root *ir.Op) *module {
	m := &module{unit: u, root: root, symbols: mlir.NewSymbolTable(root), raised: map[string]*ir.Op{}, outputs: map[string][]int{}}
	m.types, m.commonBlocks = newTypes(m.symbols), sync.OnceValue(m.findCommonBlocks)
	m.addressed = sync.OnceValue(m.findAddressed)
	if body := root.Body(); body != nil {
		m.members = body.Entry().Ops
		for _, op := range m.members {
			if op.Name == "func.func" && op.Body() != nil {
				m.functions = append(m.functions, op)
			}
		}
	}
	return m
}

// Lookup implements [ir.Symbols].
func (m *module) Lookup(name string) *ir.Op {
	op, done := m.raised[name]
	if done {
		return op
	}
	switch original := m.original(name); {
	case strings.HasSuffix(name, tableSuffix):
		op = m.bindingTable(name)
	case original == nil:
	case original.Name == "func.func":
		op = m.function(original)
	case original.Name == "fir.global" && m.stores(original):
		op = m.global(original)
	}
	m.raised[name] = op
	return op
}

// function raises fn, or else reports why not and returns a declaration.
func (m *module) function(fn *ir.Op) *ir.Op {
	if !m.defines(fn) {
		return m.declaration(fn)
	}
	raised, err := m.definition(fn)
	if err != nil {
		m.unit.problem(fn.Loc, fmt.Sprintf("%s could not be followed (%v); please report this, with flang's version", m.unit.procedureName(fn), err))
		return m.declaration(fn)
	}
	return raised
}

func (m *module) declaration(fn *ir.Op) *ir.Op {
	op := ir.NewOp(ir.Func, fn.Loc).Set("sym_name", ir.String(linkerName(fn.Text("sym_name")))).Set("name", ir.String(m.unit.procedureName(fn)))
	if isLocal(fn) {
		op.Set("local", ir.Unit{})
	}
	if fn.Has("fir.runtime") {
		op.Set("library", ir.Unit{})
	}
	op.AddRegion()
	return op
}

func (m *module) definition(fn *ir.Op) (raised *ir.Op, err error) {
	// The handlers rely on the shapes that flang's verifier guarantees. Another
	// version may change one, and that must cost one function, not the process.
	defer func() {
		if cause := recover(); cause != nil {
			err = fmt.Errorf("%v", cause)
		}
	}()
	raised = m.untidy(fn)
	kernels := len(targetsIn(raised))
	if raise.Tidy(raised); len(targetsIn(raised)) < kernels {
		raised = m.untidy(fn)
		guardKernels(raised)
		raise.Tidy(raised)
	}
	return raised, ir.Verify(raised)
}

func (m *module) untidy(fn *ir.Op) *ir.Op {
	raised := m.declaration(fn).Set("end_line", ir.Int(lastLine(fn)))
	newFunction(m, raised.Regions[0], fn.Loc).enter(fn.Body())
	return raised
}

// guardKernels keeps Tidy from deciding a branch that would take a kernel with
// it: the build has the kernel, however sure it is that nothing launches it.
func guardKernels(fn *ir.Op) {
	seen := map[*ir.Block]bool{}
	graphs := map[*ir.Region]*ir.CFG{}
	for _, op := range targetsIn(fn) {
		for ; op != fn; op = op.Parent() {
			g := graphs[op.Block.Region]
			if g == nil {
				g = ir.NewCFG(op.Block.Region)
				graphs[op.Block.Region] = g
			}
			for b := g.Index[op.Block]; b != 0 && !seen[g.Blocks[b]]; b = g.Dominators.Parent[b] {
				seen[g.Blocks[b]] = true
				if len(g.Preds[b]) == 1 {
					hideCondition(g.Blocks[g.Preds[b][0]])
				}
			}
		}
	}
}

func hideCondition(b *ir.Block) {
	last := b.Terminator()
	if last.Name == ir.Jump {
		return
	}
	v := last.Operands[0]
	hidden := ir.NewOp(ir.Select, last.Loc, v, v, v)
	last.Operands[0] = hidden.AddResult(v.Type)
	b.Insert(len(b.Ops)-1, hidden)
}

// lastLine returns the last line of root's own file on which it has code.
func lastLine(root *ir.Op) int {
	line := root.Loc.Line
	for op := range root.All() {
		if op.Loc.File == root.Loc.File && op.Name != "hlfir.declare" {
			line = max(line, op.Loc.Line)
		}
	}
	return line
}
