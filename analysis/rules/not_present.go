package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "not-present", Severity: analysis.Error, Fault: program.NotPresent, Word: notPresent})

func notPresent(f program.Fault) (analysis.Severity, string) {
	switch f.Cause {
	case program.Demanded:
		return analysis.Error, f.Name + " is not mapped here, so the present modifier stops the program; map it first"
	case program.Harmless:
		return analysis.Information, f.Name + " is not mapped here, so this does nothing"
	default:
		return analysis.Error, f.Name + " is not mapped here, so this does nothing and the wrong data is used later; put it where " + f.Name + " is mapped"
	}
}
