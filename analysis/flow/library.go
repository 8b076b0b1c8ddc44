package flow

import (
	"omplens/analysis/library"
	"omplens/outline/ir"
)

// callLibrary gives a call of a known library function its meaning, and reports whether it is one.
func (u *unfolder) callLibrary(n *Node, callee string) bool {
	n.function = library.Lookup(callee)
	switch n.function.Effect {
	case library.Pure, library.Frees, library.Stops:
		n.kind = pure
	case library.Accesses, library.Copies, library.Fills:
		n.kind = accesses
	case library.Runtime:
		// A kernel can only ask where it runs.
		n.kind = pure
	case library.Allocates:
		n.kind = allocates
	case library.ThreadNumber:
		n.kind, n.Identifies = member, ir.AcrossThreads
	case library.TeamNumber:
		n.kind, n.Identifies = member, ir.AcrossTeams
	case library.Locks:
		n.kind, u.locked = pure, true
	case library.Unlocks:
		n.kind, u.locked = pure, false
	default:
		return false
	}
	return true
}
