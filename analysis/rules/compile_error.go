package rules

import "omplens/analysis"

// CompileError is the rule of the compiler's own errors, which the workspace reports.
var CompileError = define(analysis.Rule{Name: "compile-error", Severity: analysis.Error})
