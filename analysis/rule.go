package analysis

import (
	"omplens/analysis/edit"
	"omplens/analysis/program"
	"omplens/outline/source"
)

// Stage says what a rule has to wait for.
type Stage int

// The stages, in the order in which their findings go out.
const (
	// Mapping rules need only the raised unit.
	Mapping Stage = iota
	// Optimiser rules also need [File.SetRemarks].
	Optimiser
)

// Rule is one kind of finding, with its documentation.
type Rule struct {
	Name     string
	Severity Severity // the usual one; a finding may differ
	Stage    Stage
	Summary  string // one sentence
	Doc      string // a Markdown page with a failing and a fixed example
	// Run checks one file. Word gives the whole program's faults of one kind a severity
	// and a message. A rule has either, both, or neither if the workspace makes its findings.
	Run   func(*Pass)
	Fault program.Kind
	Word  func(program.Fault) (Severity, string)
	// Mend returns the fixes for such a fault, the best first. It may be nil.
	Mend func(edit.Files, program.Fault) []Fix
}

// Finding returns a finding of this rule.
func (r *Rule) Finding(at source.Range, message string) Finding {
	return Finding{Rule: r.Name, Severity: r.Severity, Range: at, Message: message}
}

// Pass is one rule's run over one file.
type Pass struct {
	*File
	Rule     *Rule
	Text     edit.Files
	Findings []Finding
}

// Report adds a finding of the pass's rule and returns it, so that the rule can
// change its severity. The pointer is good until the next Report.
func (p *Pass) Report(at source.Range, variable, message string, related ...Related) *Finding {
	f := p.Rule.Finding(at, message)
	f.Variable, f.Related = variable, related
	p.Findings = append(p.Findings, f)
	return &p.Findings[len(p.Findings)-1]
}
