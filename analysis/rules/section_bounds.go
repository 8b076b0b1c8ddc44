package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "section-bounds", Severity: analysis.Error, Fault: program.SectionBounds, Word: sectionBounds})

func sectionBounds(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.PastAllocation {
		return analysis.Error, "this section of " + f.Name + " is larger than its allocation; check that it gives a count of elements, not an end index or bytes"
	}
	return analysis.Error, "a kernel uses elements of " + f.Name + " outside this section; widen it"
}
