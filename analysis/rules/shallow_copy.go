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
	return analysis.Error, "a kernel follows " + f.Name + " into host memory, because this copies a pointer but not the data behind it; map that data too"
}
