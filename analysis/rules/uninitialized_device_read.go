package rules

import (
	"omplens/analysis"
	"omplens/analysis/edit"
	"omplens/analysis/fix"
	"omplens/analysis/program"
	"omplens/outline/ir"
)

var _ = define(analysis.Rule{Name: "uninitialized-device-read", Severity: analysis.Error, Fault: program.UninitializedDeviceRead, Word: uninitializedDeviceRead, Mend: initialise})

func uninitializedDeviceRead(f program.Fault) (analysis.Severity, string) {
	return analysis.Error, "a kernel reads " + f.Name + ", which this map leaves undefined on the device; copy it in, with to or tofrom"
}

// initialise only suggests a copy of what the host never wrote either.
func initialise(text edit.Files, f program.Fault) []analysis.Fix {
	it := fix.ItemOf(text, f.Transfer)
	return it.Retype(f.HostWrites, it.Item.Flags&ir.From|ir.To)
}
