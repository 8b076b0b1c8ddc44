package rules

import (
	"omplens/analysis"
	"omplens/analysis/program"
)

// NotAnalysed is the rule of what omplens could not check, most of which the workspace reports.
var NotAnalysed = define(analysis.Rule{Name: "not-analysed", Severity: analysis.Warning, Fault: program.Unfinished, Word: unfinished})

func unfinished(f program.Fault) (analysis.Severity, string) {
	return analysis.Warning, f.Name + " takes too many steps to follow to its end, so its later maps were only checked one function at a time"
}
