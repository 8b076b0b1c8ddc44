package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "undefined-device-symbol", Severity: analysis.Error, Fault: program.UndefinedDeviceSymbol, Word: undefinedDeviceSymbol})

func undefinedDeviceSymbol(f program.Fault) (analysis.Severity, string) {
	return analysis.Error, "a kernel reaches " + f.Name + ", which no file compiles for the device, so the program will not link; add declare target to it"
}
