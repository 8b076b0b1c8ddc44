package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "redundant-transfer", Severity: analysis.Information, Fault: program.RedundantTransfer, Word: redundantTransfer})

func redundantTransfer(f program.Fault) (analysis.Severity, string) {
	switch f.Cause {
	case program.CopyIn:
		return analysis.Information, f.Name + " is copied to the device, where nothing reads what was copied; narrow the map type"
	case program.NeverWritten:
		return analysis.Information, f.Name + " is copied although it has not changed since the two sides last agreed; narrow the map type"
	default:
		return analysis.Information, f.Name + " is copied back, but the host never reads what was copied; narrow the map type"
	}
}
