package analysis

import (
	"cmp"
	"slices"

	"omplens/outline/source"
)

// Severity says how much a finding matters. A lower one matters more.
type Severity int

// The severities, with the numbers that editors give them.
const (
	Error Severity = iota + 1
	Warning
	Information
)

func (s Severity) String() string { return [...]string{"", "error", "warning", "information"}[s] }

// Finding is one problem, placed on the text that has to change.
type Finding struct {
	Rule     string
	Severity Severity
	Variable string // the one item at fault, as the user spelled it; may be empty
	Range    source.Range
	Message  string // one sentence of plain text
	Related  []Related
	Fixes    []Fix // the best first
}

// Related is one step of a finding's witness.
type Related struct {
	Range   source.Range
	Message string
}

// Merge sorts findings by place and keeps the most severe of those that say the
// same thing there. A template gives one for each instantiation, and a header
// one for each file that includes it.
func Merge(findings []Finding) []Finding {
	type subject struct {
		at                      source.Pos
		rule, variable, message string
	}
	findings = slices.SortedStableFunc(slices.Values(findings), func(a, b Finding) int {
		return cmp.Or(a.Range.Compare(b.Range.Pos), cmp.Compare(a.Severity, b.Severity),
			cmp.Compare(a.Rule, b.Rule), cmp.Compare(a.Variable, b.Variable), cmp.Compare(a.Message, b.Message))
	})
	seen := map[subject]bool{}
	return slices.DeleteFunc(findings, func(f Finding) bool {
		s := subject{at: f.Range.Pos, rule: f.Rule, variable: f.Variable}
		if f.Variable == "" {
			s.message = f.Message
		}
		repeated := seen[s]
		seen[s] = true
		return repeated
	})
}
