package flang

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

const (
	spmd    = "SPMD"
	generic = "generic"
)

// modeOf returns the mode in which flang will compile a kernel. It follows
// TargetOp::getKernelExecFlags in MLIR's OpenMP dialect, which looks only at how
// the constructs are nested.
func modeOf(target *ir.Op) string {
	var names []string
	op := onlyConstruct(target)
	for ; op != nil && op.Name != "omp.loop_nest"; op = onlyConstruct(op) {
		if op.Name == "omp.workdistribute" {
			return spmd // it is rewritten to a combined loop first
		}
		if op.Name != "omp.simd" {
			names = append(names, strings.TrimPrefix(op.Name, "omp."))
		}
	}
	if op == nil {
		return generic
	}
	switch strings.Join(names, " ") {
	case "teams parallel distribute wsloop", "teams loop", "parallel wsloop":
		return spmd
	case "teams distribute":
		if inner := soleConstruct(op); inner != nil && inner.Name == "omp.parallel" {
			return spmd
		}
	}
	return generic
}

// soleConstruct returns the outermost OpenMP operation in parent, if there is just one and it has a region.
func soleConstruct(parent *ir.Op) *ir.Op {
	if found := constructsIn(parent); len(found) == 1 && found[0].Body() != nil {
		return found[0]
	}
	return nil
}

// constructsIn looks through conditionals and loops, which are plain branches by the time the mode is chosen.
func constructsIn(parent *ir.Op) []*ir.Op {
	var found []*ir.Op
	for _, r := range parent.Regions {
		for _, b := range r.Blocks {
			for _, op := range b.Ops {
				if !strings.HasPrefix(op.Name, "omp.") {
					found = append(found, constructsIn(op)...)
				} else if !yields[op.Name] {
					found = append(found, op)
				}
			}
		}
	}
	return found
}

// onlyConstruct is soleConstruct for one that runs exactly once.
func onlyConstruct(parent *ir.Op) *ir.Op {
	op := soleConstruct(parent)
	if op == nil || op.Parent() != parent {
		return nil
	}
	g := ir.NewCFG(parent.Regions[0])
	at, reachable := g.Index[op.Block]
	if !reachable || g.Loops()[at] != nil {
		return nil
	}
	exits := func(b *ir.Block) bool { return len(b.Successors()) == 0 && !g.Dominators.Dominates(at, g.Index[b]) }
	if slices.ContainsFunc(g.Blocks, exits) {
		return nil
	}
	return op
}
