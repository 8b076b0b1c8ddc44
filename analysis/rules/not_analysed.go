package rules

import "omplens/analysis"

// NotAnalysed is the rule of what omplens could not check, which the workspace reports.
var NotAnalysed = define(analysis.Rule{Name: "not-analysed", Severity: analysis.Warning})
