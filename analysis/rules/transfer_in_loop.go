package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "transfer-in-loop", Severity: analysis.Warning, Fault: program.TransferInLoop, Word: transferInLoop})

func transferInLoop(f program.Fault) (analysis.Severity, string) {
	return analysis.Warning, f.Name + " is copied in every iteration of a loop in which the host does not touch it; keep it on the device with target data around the loop"
}
