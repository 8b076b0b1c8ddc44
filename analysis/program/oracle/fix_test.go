package oracle_test

import (
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/aymanbagabas/go-udiff"

	"omplens/analysis"
	"omplens/analysis/program/oracle"
	"omplens/analysis/workspace"
	"omplens/device/devicetest"
)

var toFix = flag.Int("fixed-programs", 10, "how many random programs to fix and run")

// fixed is a program after omplens check --fix.
type fixed struct {
	source string
	errors []string // that are left
}

// repair fixes program i of a batch, in a file where its entry is the main function.
func repair(t *testing.T, w *workspace.Workspace, p oracle.Program, i int) fixed {
	header := oracle.Header + "#define " + prefix(i) + "main main\n"
	path, result := filepath.Join(t.TempDir(), "program.c"), fixed{source: p.Source(prefix(i))}
	devicetest.Write(t, path, header+result.source)
	r, err := w.Fix(t.Context(), []string{filepath.Dir(path)})
	if err != nil || r.After.Incomplete() {
		t.Fatalf("%v\n%+v", err, r)
	}
	for _, c := range r.Changes {
		result.source = strings.TrimPrefix(c.New, header)
	}
	for _, f := range r.After.Findings {
		if f.Severity == analysis.Error {
			result.errors = append(result.errors, fmt.Sprintf("line %d: %s: %s", f.Range.Line, f.Rule, f.Message))
		}
	}
	return result
}

// A correct program stays correct, and a wrong one either gives the right answer or still has an error.
func TestFixedProgramsGiveTheRightAnswer(t *testing.T) {
	t.Parallel()
	w, err := workspace.New(workspace.Options{Flags: []string{openMPVersion}})
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	}()
	var programs []oracle.Program
	for i := 0; len(programs) < *toFix; i++ {
		if p := oracle.Generate(*seed, i); p.Label != oracle.Hidden {
			programs = append(programs, p)
		}
	}
	after := &batch{path: filepath.Join(t.TempDir(), "fixed.c"), text: oracle.Header, programs: programs}
	var repairs []fixed
	for i, p := range programs {
		repairs = append(repairs, repair(t, w, p, i))
		after.text += repairs[i].source
	}
	devicetest.Write(t, after.path, after.text)
	want, got := newBatch(t, programs).execute(t), after.offload(t)

	var kept, changed, mended share
	for i, p := range programs {
		right := got[i].result == want[i].result && !got[i].aborted && !got[i].crashed
		diff := udiff.Unified("before", "after", p.Source(prefix(i)), repairs[i].source)
		if p.Label == oracle.Wrong {
			mended.add(right)
		} else {
			kept.add(right)
			changed.add(diff != "")
		}
		if story := slices.Concat([]string{fmt.Sprint(p.Label, " ", p.Fault), listing(p), diff}, repairs[i].errors); !right && repairs[i].errors == nil && diff != "" {
			t.Errorf("wrong, and with no error, after its fixes: %s", strings.Join(story, "\n"))
		} else if !right {
			t.Logf("not mended: %s", strings.Join(story, "\n"))
		}
	}
	t.Logf("correct programs that stay correct: %v (changed: %v); wrong programs that become right: %v", kept, changed, mended)
	if kept.good < kept.of || 4*mended.good < 3*mended.of {
		t.Error("every correct program must stay correct, and three in four wrong ones become right")
	}
}
