package workspace

import (
	"context"
	"slices"

	"omplens/analysis"
	"omplens/analysis/effect"
	"omplens/analysis/program"
	"omplens/analysis/rules"
)

// reduce gives a pass its effect program, unless it has failed.
func (p *pass) reduce() *effect.Unit {
	var unit *effect.Unit
	if p.err == nil {
		p.err = protect(func() error {
			unit = effect.Reduce(p.main, p.raised.unit(), func(path string) bool { _, users := p.inputs[path]; return users })
			return nil
		})
	}
	return unit
}

// checkProgram runs the whole-program rules.
func checkProgram(ctx context.Context, units []*effect.Unit, partial bool) result {
	p := &pass{main: units[0].Path, text: newSnapshot(nil), file: &analysis.File{}}
	var findings []analysis.Finding
	err := protect(func() error {
		found, err := program.Analyse(ctx, units, program.Options{Partial: partial})
		if err == nil {
			findings = rules.CheckProgram(found, p.text.read)
		}
		return err
	})
	if err != nil {
		findings = p.failure(err)
	}
	return p.result(findings)
}

// withoutEchoes drops each finding on the copies of an item that is reported as unused.
func withoutEchoes(findings []analysis.Finding) []analysis.Finding {
	all := slices.Clone(findings)
	return slices.DeleteFunc(findings, func(f analysis.Finding) bool {
		return (f.Rule == "transfer-in-loop" || f.Rule == "redundant-transfer") && slices.ContainsFunc(all, func(g analysis.Finding) bool {
			return g.Rule == "unused-map" && g.Range.Pos == f.Range.Pos && g.Variable == f.Variable
		})
	})
}
