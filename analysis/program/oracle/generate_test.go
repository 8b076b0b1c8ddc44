package oracle_test

import (
	"regexp"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/analysis/program/oracle"
)

func TestASeedAlwaysGivesTheSamePrograms(t *testing.T) {
	for i := range 10 {
		if a, b := oracle.Generate(1, i), oracle.Generate(1, i); a != b {
			t.Errorf("program %d:\n%s", i, cmp.Diff(a.Source(""), b.Source("")))
		}
	}
}

// Rejecting what does not fit could starve a feature without anyone noticing.
func TestEveryFeatureIsCommon(t *testing.T) {
	const sample = 300
	features := []string{
		`map\(to:`, `map\(from:`, `map\(tofrom: [a-d]`, `map\(alloc:`, `map\(release:`, `map\(delete:`, `always,`, `present,`,
		`target data`, `enter data`, `exit data`, `update to`, `update from`, `teams`, ` if\(`, `declare target`,
		`\[n / 2:`, `\[1:n - 2\]`, `\* t1:`, `: [a-d]\)`, `s\.p\[0:n\]`, `v->p\[0:n\]`, `i < s\.n`, `\[i - 1\]`,
		`(?m)omp target.*\n.*[xy]\[i\]`, `(?s)\n +step\d\(.*int main`, `for \(int t1`, `\*old`, `if \(!?(fast|check)`,
	}
	var texts []string
	labels := map[oracle.Label]int{}
	for i := range sample {
		p := oracle.Generate(1, i)
		texts = append(texts, p.Source(""))
		labels[p.Label]++
	}
	for _, feature := range features {
		pattern, programs := regexp.MustCompile(feature), 0
		for _, text := range texts {
			if pattern.MatchString(text) {
				programs++
			}
		}
		if programs < sample/50 {
			t.Errorf("%s is in only %d of %d programs", feature, programs, sample)
		}
	}
	if labels[oracle.Correct] < sample*2/5 || labels[oracle.Wrong] < sample*2/5 || labels[oracle.Hidden] == 0 {
		t.Errorf("labels are uneven: %v", labels)
	}
}
