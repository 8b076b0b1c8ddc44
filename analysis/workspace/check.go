package workspace

import (
	"context"
	"runtime"
	"slices"

	"github.com/sourcegraph/conc/iter"

	"omplens/analysis"
	"omplens/analysis/effect"
	"omplens/outline/source"
)

// Report is the outcome of Check.
type Report struct {
	Files    []string           // the translation units that were checked, sorted
	Kernels  int                // how many kernels they hold
	Findings []analysis.Finding // sorted by place; a header's appear once
	Sources  source.Reader      // the text that the findings point into
}

// Incomplete reports whether something could not be compiled or analysed.
func (r *Report) Incomplete() bool { return slices.ContainsFunc(r.Findings, isGap) }

// Check analyses files and folders as they are on disk. A file that cannot be
// analysed gives a finding; the error is for a bad path or database, or a
// cancelled context.
func (w *Workspace) Check(ctx context.Context, paths []string) (*Report, error) {
	s, err := w.selectFiles(paths)
	if err != nil {
		return nil, err
	}
	s.addProjects()
	cores := iter.Mapper[*job, []result]{MaxGoroutines: runtime.GOMAXPROCS(0)}
	results := cores.Map(s.sorted(), func(j **job) (results []result) {
		if ctx.Err() != nil {
			return nil
		}
		w.run(ctx, *j, func(p *pass, wanted func(string) bool) {
			if unit := p.reduce(); p.main == (*j).main() {
				(*j).effects = unit
			}
			if !(*j).asked() {
				return
			}
			r := p.mapping().only(wanted)
			if p.err == nil {
				r.signatures = nil // the next stage has them too
				results = append(results, p.optimiser(ctx).only(wanted))
			}
			results = append(results, r)
		})
		return results
	})
	results = append(results, s.checkPrograms(ctx))
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return s.report(slices.Concat(results...)), nil
}

func (s *selection) checkPrograms(ctx context.Context) (results []result) {
	units, partial, seen := map[*project][]*effect.Unit{}, map[*project]bool{}, map[string]bool{}
	for _, j := range s.sorted() {
		if j.effects == nil {
			partial[j.project] = true
			continue
		}
		units[j.project] = append(units[j.project], j.effects)
		for _, file := range j.effects.Files {
			seen[realPath(file)] = seen[realPath(file)] || j.whole
		}
		for _, file := range j.headers {
			seen[realPath(file)] = true
		}
	}
	for p, units := range units {
		results = append(results, checkProgram(ctx, units, partial[p] || p.path == "" && s.named).only(func(f string) bool { return seen[f] }))
	}
	return results
}

// only leaves out the findings and kernels of other files, but nothing that says why findings may be missing.
func (r result) only(wanted func(resolved string) bool) result {
	r.findings = slices.DeleteFunc(slices.Clone(r.findings), func(f analysis.Finding) bool { return !wanted(f.Range.File) && !isGap(f) })
	r.signatures = slices.DeleteFunc(slices.Clone(r.signatures), func(s analysis.Signature) bool { return !wanted(s.Range.File) })
	return r
}

func (s *selection) report(results []result) *Report {
	disk := newSnapshot(nil)
	report := &Report{Sources: disk.read}
	m := newMover(func(resolved string) *source.File { return disk.read(s.names.of(resolved)) })
	cycles := map[string]bool{}
	for _, r := range results {
		// Each file that leads into a module cycle finds it at another place.
		if cycles[r.cycle] {
			continue
		}
		cycles[r.cycle] = r.cycle != ""
		// The report shows the text that was analysed, even if a file has been saved since.
		for resolved, file := range r.sources {
			disk.remember(s.names.of(resolved), file)
		}
		report.Kernels += len(r.signatures)
		report.Findings = append(report.Findings, m.findings(r, func(string) bool { return true })...)
	}
	report.Findings = withoutEchoes(analysis.Merge(report.Findings))
	for resolved, j := range s.jobs {
		if j.asked() {
			report.Files = append(report.Files, s.names.of(resolved))
		}
	}
	slices.Sort(report.Files)
	return report
}
