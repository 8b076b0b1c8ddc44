package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "stale-device-read", Severity: analysis.Error, Fault: program.StaleDeviceRead, Word: staleDeviceRead})

func staleDeviceRead(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.CopiesNothing {
		return analysis.Error, "a kernel reads an old " + f.Name + ", because this map copies nothing when the data is already present; add target update to"
	}
	return analysis.Error, "this kernel reads an old " + f.Name + ", because the host wrote it after it was mapped; add target update to"
}
