package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "uninitialized-device-read", Severity: analysis.Error, Fault: program.UninitializedDeviceRead, Word: uninitializedDeviceRead})

func uninitializedDeviceRead(f program.Fault) (analysis.Severity, string) {
	return analysis.Error, "a kernel reads " + f.Name + ", which this map leaves undefined on the device; copy it in, with to or tofrom"
}
