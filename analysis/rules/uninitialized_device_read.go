package rules

import (
	"omplens/analysis"
	"omplens/analysis/edit"
	"omplens/analysis/effect"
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
	fixes := it.Retype(f.HostWrites, it.Item.Flags&ir.From|ir.To)
	// The map now does what an update that came too early was meant to.
	for _, early := range fix.ItemsOf(text, f.Items, func(other fix.Item) bool {
		return other.Construct.Kind == effect.Update && other.Has(ir.To) && other.Absent == other.Runs
	}) {
		for i := range fixes {
			fixes[i].Absorb(analysis.Fix{Edits: early.Remove()})
		}
	}
	return fixes
}
