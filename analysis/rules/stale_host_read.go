package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "stale-host-read", Severity: analysis.Error, Fault: program.StaleHostRead, Word: staleHostRead})

func staleHostRead(f program.Fault) (analysis.Severity, string) {
	const lead = "the host's copy of "
	switch f.Cause {
	case program.CopiesNothing:
		return analysis.Error, lead + f.Name + " is read stale, because this map copies nothing back while the data stays mapped; add target update from"
	case program.StillMapped:
		return analysis.Error, lead + f.Name + " is read after this kernel has written the device's; add target update from before the read"
	default:
		return analysis.Error, lead + f.Name + " is read stale, because its mapping ends here without copying the kernel's writes back; add from to its map type"
	}
}
