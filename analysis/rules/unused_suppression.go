package rules

import "omplens/analysis"

// UnusedSuppression is the rule of comments that silence nothing, which package suppress reports.
var UnusedSuppression = define(analysis.Rule{Name: "unused-suppression", Severity: analysis.Information})

// Optional returns the names of the rules that users may silence or give another severity.
func Optional() []string {
	var names []string
	for _, rule := range All {
		if rule != CompileError {
			names = append(names, rule.Name)
		}
	}
	return names
}
