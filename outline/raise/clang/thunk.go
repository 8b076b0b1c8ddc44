package clang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// entryOperand is the operand of a task's allocation that is its function.
const entryOperand = 5

// raiseDeferred raises a construct with nowait or depend. Clang fills the tables
// as usual, copies them into a task, and calls the runtime from the task's thunk.
func (h *hostFunction) raiseDeferred(alloc *ir.Op) {
	c, thunk, ok := h.decodeThunk(alloc)
	if !ok {
		return
	}
	// All that touches the task goes, and with it the only uses of the tables.
	inTask := map[*ir.Value]bool{alloc.Result(): true}
	var uses []*ir.Op
	c.bases, c.begins, c.sizes, c.mappers = alloc.Result(), nil, nil, nil
	for _, b := range h.op.Body().Reachable() {
		for _, op := range b.Ops {
			if !slices.ContainsFunc(op.Operands, func(v *ir.Value) bool { return inTask[v] }) {
				continue
			}
			uses = append(uses, op)
			for _, v := range op.Results {
				inTask[v] = true
			}
			if op.Name == ir.Copy {
				c.takeTable(op.Operands[1])
			}
		}
	}
	h.thunks[thunk] = true
	// Only a construct with nowait passes its device; the thunk keeps any other's to itself.
	unknown := ir.NewOp(ir.Undefined, alloc.Loc)
	insertBefore(alloc, unknown)
	if n, constant := c.device.Constant(); len(alloc.Operands) > entryOperand+1 {
		c.device = alloc.Operands[entryOperand+1]
	} else if !constant || n != defaultDevice {
		c.device = unknown.AddResult(ir.Int64)
	}
	start := alloc
	for _, op := range uses {
		if op.Name == ir.Call && start == alloc {
			start = op
		}
	}
	c.nowait = c.nowait || strings.HasSuffix(alloc.Text("callee"), "_target_task_alloc")
	if start.Text("callee") == taskWithDependences {
		raiseDependences(start, start.Operands[3], start.Operands[4], h.filled)
	}
	start.Loc = h.place(alloc)
	h.raiseConstruct(c, start)
	for _, op := range append(uses, alloc) {
		op.Become(ir.Undefined)
	}
}

// takeTable notes a table that is copied into the task.
func (c *construct) takeTable(address *ir.Value) {
	discard(address)
	local, _, _ := address.Base()
	if symbol := local.Symbol(); strings.HasPrefix(symbol, ".offload_sizes") {
		c.constantSizes = symbol
	}
	for prefix, table := range map[string]**ir.Value{
		basesTable: &c.bases, ".offload_ptrs": &c.begins, ".offload_sizes": &c.sizes, ".offload_mappers": &c.mappers,
	} {
		if strings.HasPrefix(local.Name, prefix) {
			*table = address
		}
	}
}

// decodeThunk finds the runtime call behind a task. It fails for a user's own
// task, which is a function like any other.
func (h *hostFunction) decodeThunk(alloc *ir.Op) (c construct, thunk string, ok bool) {
	if len(alloc.Operands) <= entryOperand {
		return c, "", false
	}
	entry := h.host.Symbol(alloc.Operands[entryOperand].Symbol())
	if entry == nil {
		return c, "", false
	}
	for _, name := range entry.References() {
		s := h.host.Symbol(name)
		if s == nil || !s.Calls(offloadPrefix) || strings.Contains(s.Text, "%"+basesTable) {
			continue
		}
		function := h.host.Function(s)
		for _, call := range calls(function) {
			if !strings.HasPrefix(call.Text("callee"), offloadPrefix) || h.place(call).Line != h.place(alloc).Line {
				continue
			}
			c, ok = decode(call, indexStores(function))
			return c, name, ok
		}
	}
	return c, "", false
}
