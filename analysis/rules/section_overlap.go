package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "section-overlap", Severity: analysis.Error, Fault: program.SectionOverlap, Word: sectionOverlap})

func sectionOverlap(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.SpansPieces {
		return analysis.Error, "the kernel spans pieces of " + f.Name + " that were mapped separately, and are not side by side on the device; map the whole range at once"
	}
	return analysis.Error, "this extends the part of " + f.Name + " that is already mapped, which the runtime refuses; map the whole range first"
}
