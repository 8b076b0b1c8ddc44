package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "shallow-copy", Severity: analysis.Error, Fault: program.ShallowCopy, Word: shallowCopy})

func shallowCopy(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.NotAttached {
		return analysis.Error, "the device's " + f.Name + " still points to host memory, because its data was mapped apart from it; map the member's section after its owner"
	}
	return analysis.Error, "this copies the pointers in " + f.Name + " but not the data behind them, so a kernel follows one into host memory; map that data too"
}
