package workspace

import (
	"context"
	"slices"

	"omplens/analysis"
	"omplens/analysis/effect"
	"omplens/analysis/program"
	"omplens/analysis/rules"
)

// checkProgram runs the whole-program rules on units that all have an effect program.
func (w *Workspace) checkProgram(ctx context.Context, units []*summary, partial bool) result {
	if len(units) == 0 {
		return result{}
	}
	p := &pass{main: units[0].effects.Path, text: w.newSnapshot(nil), inputs: map[string]input{}, file: &analysis.File{}}
	effects := make([]*effect.Unit, len(units))
	for i, u := range units {
		effects[i] = u.effects
		for path, in := range u.inputs {
			p.inputs[path] = in
			p.text.remember(path, u.text.read(path))
		}
	}
	var findings []analysis.Finding
	var transfers []analysis.Transfer
	err := protect(func() error {
		found, err := program.Analyse(ctx, effects, program.Options{Partial: partial})
		if err == nil {
			findings, transfers = rules.CheckProgram(found, p.text.read), analysis.Transfers(found)
		}
		return err
	})
	if err != nil {
		// The user looks for findings in a file that offloads.
		if i := slices.IndexFunc(effects, func(u *effect.Unit) bool { return mentionsOffloading(textOf(p.text.read(u.Path))) }); i >= 0 {
			p.main = effects[i].Path
		}
		findings = p.programFailure(err)
	}
	r := p.result(findings)
	r.units = units
	kept := map[*program.Life]bool{}
	for _, t := range transfers {
		for _, life := range t.Lives {
			for i := 0; i < len(life.Events) && !kept[life]; i++ {
				p.keep(r, &life.Events[i].At)
			}
			kept[life] = true
		}
		p.keep(r, &t.Directive)
		p.keep(r, &t.Range)
		r.transfers = append(r.transfers, t)
	}
	return r
}
