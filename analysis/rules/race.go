package rules

import (
	"slices"
	"strings"

	"omplens/analysis"
	"omplens/analysis/edit"
	"omplens/analysis/fix"
	"omplens/analysis/flow"
	"omplens/outline/ir"
)

// namedRace is a race on something that the user has a name for.
type namedRace struct {
	flow.Race
	name    string
	members string // "threads" or "teams"
	// variable is whether the storage is a whole variable, which a clause can list.
	variable bool
}

// races returns a kernel's races of one kind. A scalar that is also lost on the
// way to the host has one cause and one fix, so lost-scalar-write has it.
func races(p *analysis.Pass, k *analysis.Kernel, accumulates bool) []namedRace {
	var found []namedRace
	for _, r := range k.Graph.Races() {
		object := r.Write.Object
		name, place := k.Name(r.Write), k.Place(object)
		if it := k.ItemOf(object); r.Accumulates != accumulates || name == "" || it != nil && isLost(k, it) && (accumulates || hostRead(p, k, it) != nil) {
			continue
		}
		members := "threads"
		if r.Scope.Level == ir.AcrossTeams {
			if isGlobal(k, object) && p.Unit.IsGroupPrivate(place.Name) {
				continue
			}
			members = "teams"
		}
		found = append(found, namedRace{r, name, members, name == place.Name && !place.Indirect})
	}
	return found
}

// isGlobal reports whether an object is a global, or a kernel's copy of one.
func isGlobal(k *analysis.Kernel, object *flow.Object) bool {
	if it := k.ItemOf(object); it != nil {
		return it.Map.Operands[0].Uncast().Symbol() != ""
	}
	return object.Origin == flow.Global
}

// construct returns the statement of a construct. It is not found if a macro made the directive.
func construct(p *analysis.Pass, op *ir.Op) fix.Place {
	at := fix.At(p.Text, p.Unit.Place(op).Pos)
	if at.Found() && at.Statement.Directive == nil {
		return at.With(nil)
	}
	return at
}

// share lists a variable in a data-sharing clause of a construct, in place of the clauses that cannot stand beside it.
func share(at fix.Place, name, clause string, replaced ...string) []edit.Edit {
	if !at.Found() {
		return nil
	}
	for _, it := range edit.Items(at.Statement.Directive) {
		if strings.EqualFold(it.Name, name) && slices.Contains(replaced, it.Clause.Name) {
			return at.Relist(it, clause)
		}
	}
	return at.List(at.Statement.Directive, clause)
}
