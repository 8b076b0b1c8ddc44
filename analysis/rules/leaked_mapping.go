package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "leaked-mapping", Severity: analysis.Error, Fault: program.LeakedMapping, Word: leakedMapping})

func leakedMapping(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.AtExit {
		return analysis.Warning, f.Name + " stays mapped until the program ends; add target exit data"
	}
	return analysis.Error, f.Name + " is still mapped when its memory is released, so whatever takes its address next will seem present; add target exit data"
}
