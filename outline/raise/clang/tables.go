package clang

import (
	"slices"

	"omplens/outline/ir"
)

// stores indexes what a function, as clang emitted it, puts in its locals. Clang
// fills each of the runtime's tables once, so the first store to a slot is its value.
type stores struct {
	slots  map[slot]*ir.Op
	copies map[*ir.Value]string // the global from which a local is initialised
}

type slot struct {
	local  *ir.Value
	offset int64
}

const wordSize = 8

func indexStores(function *ir.Op) stores {
	s := stores{slots: map[slot]*ir.Op{}, copies: map[*ir.Value]string{}}
	for _, b := range function.Body().Reachable() {
		for _, op := range b.Ops {
			switch op.Name {
			case ir.Store:
				local, offset, constant := op.Operands[1].Base()
				if at := (slot{local, offset}); constant && s.slots[at] == nil {
					s.slots[at] = op
				}
			case ir.Copy:
				local, _, _ := op.Operands[0].Base()
				s.copies[local] = op.Operands[1].Symbol()
			}
		}
	}
	return s
}

// at returns the value that is stored some bytes past an address, or nil.
func (s stores) at(address *ir.Value, bytes int64) *ir.Value {
	if address == nil {
		return nil
	}
	local, offset, _ := address.Base()
	if store := s.slots[slot{local, offset + bytes}]; store != nil {
		return store.Operands[0]
	}
	return nil
}

// discard marks a table as scaffolding, which goes once no call uses it.
func discard(tables ...*ir.Value) {
	for _, table := range tables {
		if table == nil {
			continue
		}
		if local, _, _ := table.Base(); local.DefinedBy(ir.Alloc) != nil {
			local.Def.Set("scaffolding", ir.Unit{})
		}
	}
}

// calls returns a function's direct calls, so that they can be rewritten while it is walked.
func calls(function *ir.Op) []*ir.Op {
	var found []*ir.Op
	for _, b := range function.Body().Reachable() {
		for _, op := range b.Ops {
			if op.Name == ir.Call && op.Has("callee") {
				found = append(found, op)
			}
		}
	}
	return found
}

// insertBefore puts ops before anchor.
func insertBefore(anchor *ir.Op, ops ...*ir.Op) {
	anchor.Block.Insert(slices.Index(anchor.Block.Ops, anchor), ops...)
}

// becomeConstant replaces a call by its result, or by nothing if it has none.
func becomeConstant(call *ir.Op, n int64) {
	call.Become(ir.Constant).Set("value", ir.Int(n))
}
