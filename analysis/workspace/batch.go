package workspace

import (
	"context"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/sourcegraph/conc/iter"
)

// analyse gives a record to each job that has none, from the cache if it can.
func (s *selection) analyse(ctx context.Context) {
	iter.Iterator[*job]{MaxGoroutines: runtime.GOMAXPROCS(0)}.ForEach(s.sorted(), func(next **job) {
		j := *next
		if j.summary != nil || ctx.Err() != nil {
			return
		}
		var cached bool
		if j.record, cached = s.w.recall(ctx, j.target, nil); !cached || j.asked() && j.optimiser == nil {
			j.record = s.w.record(ctx, j.target, nil, j.asked())
		}
	})
}

// addMissedHeaders adds a job for each header that its main file turned out not to include.
func (s *selection) addMissedHeaders() {
	for _, j := range s.sorted() {
		for _, header := range j.headers {
			if j.summary != nil && j.effects != nil && !uses(j.inputs, realPath(header)) {
				s.add(j.alone(header)).whole = true
			}
		}
	}
}

func (j *job) group() group {
	if j.inDatabase() {
		return group{database: j.path}
	}
	return group{}
}

// addGroups adds the other files of the jobs' databases, which are only indexed.
func (s *selection) addGroups() {
	done := map[group]bool{{}: true}
	for _, j := range s.sorted() {
		g := j.group()
		if done[g] {
			continue
		}
		done[g] = true
		targets, err := s.members(g, filepath.Dir(j.main()))
		if s.partial[g] = err != nil || !(scout{}).offloads(targets); !s.partial[g] {
			for _, t := range targets {
				s.add(t)
			}
		}
	}
}

// checkPrograms runs the whole-program rules on each group of jobs, all of which have their records.
func (s *selection) checkPrograms(ctx context.Context) (results []result, standings []standing) {
	var order []group
	groups := map[group][]*job{}
	for _, j := range s.sorted() {
		g := j.group()
		if groups[g] = append(groups[g], j); len(groups[g]) == 1 {
			order = append(order, g)
		}
	}
	for _, g := range order {
		var units []*summary
		for _, j := range groups[g] {
			if j.effects != nil {
				units = append(units, j.summary)
			}
		}
		partial := s.partial[g] || len(units) < len(groups[g])
		r := s.w.checkProgram(ctx, units, partial)
		results = append(results, r)
		complete := !partial && !slices.ContainsFunc(groups[g], func(j *job) bool { return j.mapping.hasGap() })
		for _, j := range groups[g] {
			standings = append(standings, standing{
				summary: j.summary, mapping: !j.mapping.hasGap(), optimiser: j.asked() && j.optimiser != nil && !j.optimiser.hasGap(),
				complete: complete, program: complete && !r.hasGap(),
			})
		}
	}
	return results, standings
}
