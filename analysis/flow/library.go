package flow

import (
	"omplens/analysis/library"
	"omplens/outline/ir"
)

// callLibrary gives a call of a known library function its meaning, and reports whether it is one.
func (u *unfolder) callLibrary(n *Node, callee string) bool {
	switch library.Lookup(callee).Effect {
	case library.Pure, library.Frees, library.Stops:
		n.kind = pure
	case library.Reads:
		n.kind = reads
	case library.Writes:
		n.kind = writes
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
