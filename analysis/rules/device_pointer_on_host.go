package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "device-pointer-on-host", Severity: analysis.Error, Fault: program.DevicePointerOnHost, Word: devicePointerOnHost})

func devicePointerOnHost(f program.Fault) (analysis.Severity, string) {
	return analysis.Error, "the host follows " + f.Name + ", which is an address on the device; copy the data with omp_target_memcpy or target update"
}
