package rules

import (
	"fmt"

	"omplens/analysis"
)

var _ = define(analysis.Rule{Name: "missing-reduction", Severity: analysis.Error, Run: missingReduction})

func missingReduction(p *analysis.Pass) {
	for _, k := range p.Kernels {
		for _, r := range races(p, k, true) {
			remedy := "list it in a reduction clause"
			if !r.variable {
				remedy = "use a reduction, or make the update atomic"
			}
			p.Report(p.Unit.Place(r.Scope.Op), r.name,
				fmt.Sprintf("%s update the shared %s at the same time, so updates are lost; %s", r.members, r.name, remedy),
				p.At(r.Write.Loc(), r.name, fmt.Sprintf("each of the %s reads and writes %s here", r.members, r.name)))
		}
	}
}
