package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "clobbered-host-data", Severity: analysis.Error, Fault: program.ClobberedHostData, Word: clobberedHostData})

func clobberedHostData(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.Undefined {
		return analysis.Error, "copying " + f.Name + " back replaces good host data with parts that the device never wrote; map it tofrom, or narrow the section"
	}
	return analysis.Error, "copying " + f.Name + " back replaces what the host has written since with the device's old data; update the device first, or do not copy back"
}
