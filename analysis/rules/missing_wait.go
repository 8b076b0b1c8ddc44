package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "missing-wait", Severity: analysis.Error, Fault: program.MissingWait, Word: missingWait})

func missingWait(f program.Fault) (analysis.Severity, string) {
	return analysis.Error, "this nowait construct may still be using " + f.Name + " when other code does; add taskwait, or order the two with depend"
}
