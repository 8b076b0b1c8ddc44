package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "unmapped-pointer", Severity: analysis.Error, Fault: program.UnmappedPointer, Word: unmappedPointer})

func unmappedPointer(f program.Fault) (analysis.Severity, string) {
	if f.Cause == program.Dangling {
		return analysis.Error, "the kernel follows " + f.Name + " to a copy on the device that has been unmapped; keep the data mapped while kernels use it"
	}
	if f.Cause == program.NotTranslated {
		return analysis.Error, "the kernel takes " + f.Name + " for a device address, but it points to host memory; map the data, or pass it through use_device_ptr"
	}
	return analysis.Error, "the kernel follows " + f.Name + " into host memory that is not mapped; map the section that it uses"
}
