package workspace

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"omplens/analysis"
	"omplens/outline/source"
)

// A screen is what an editor would be showing.
type screen struct {
	mu       sync.Mutex
	findings map[string][]analysis.Finding
}

func (s *screen) Publish(set Diagnostics) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.findings[set.Path] = set.Findings
}

func (*screen) Working(string, bool) func() { return func() {} }

func (s *screen) Indexing(int, bool) Progress { return s }
func (*screen) Advance()                      {}
func (*screen) End(string)                    {}
func (*screen) Status(string, Status)         {}
func (*screen) Refresh()                      {}
func (*screen) Notice(string)                 {}

func (s *screen) String() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return fmt.Sprint(analysis.Merge(slices.Concat(slices.Collect(maps.Values(s.findings))...)))
}

// await polls until the screen shows what is wanted.
func (s *screen) await(t *testing.T, want []analysis.Finding) {
	t.Helper()
	for i := range want {
		want[i].Fixes = nil
	}
	for deadline := time.Now().Add(time.Minute); s.String() != fmt.Sprint(want); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("got  %v\nwant %v", s, want)
		}
	}
}

// However opens, edits, saves and closes fall among the compiles, the session ends with the findings of a cold run.
func TestSessionAgreesWithCheck(t *testing.T) {
	t.Parallel()
	user := "#include \"shared.h\"\n" + strings.NewReplacer("scale", "own", "run", "go").Replace(faulty)
	original := map[string]string{"a.c": user, "b.cpp": user, "shared.h": faulty}
	// One finding needs both of these files, and neither is open at the end.
	original["main.c"] = `#include "shared.h"
void fill(double *u, double *spare, int n);
int main(void) {
  double u[100], spare[100] = {0};
  fill(u, spare, 100);
  return u[1] + spare[1];
}
`
	original["fill.c"] = `void fill(double *u, double *spare, int n) {
#pragma omp target teams distribute parallel for map(alloc: u[0:n], spare[0:n])
  for (int i = 0; i < n; i++) u[i] = spare[i] = i;
}
`
	names := slices.Sorted(maps.Keys(original))
	for seed := range uint64(3) {
		random, dir := rand.New(rand.NewPCG(seed, 0)), folder(t, original)
		w, shown := newWorkspace(t, Options{}), &screen{findings: map[string][]analysis.Finding{}}
		s := w.NewSession(shown, []string{dir})
		t.Cleanup(s.Close)
		variant := func(name string) string {
			text := strings.Repeat("\n", random.IntN(4)) + original[name]
			return strings.Replace(text, ", spare[0:n]", "", random.IntN(2))
		}
		for step := range int32(30) {
			name := names[random.IntN(len(names))]
			switch path := filepath.Join(dir, name); random.IntN(6) {
			case 0:
				s.Forget(path)
			case 1:
				must(t, os.WriteFile(path, []byte(variant(name)), 0o600))
			case 2:
				s.Update(Document{source.NewFile(path, broken+variant(name)), step})
			default:
				s.Update(Document{source.NewFile(path, variant(name)), step})
			}
			time.Sleep(time.Duration(random.IntN(80)) * time.Millisecond)
		}
		for _, name := range names {
			path, text := filepath.Join(dir, name), variant(name)
			must(t, os.WriteFile(path, []byte(text), 0o600))
			if name == "a.c" || name == "b.cpp" {
				s.Update(Document{source.NewFile(path, text), 100})
			} else {
				s.Forget(path)
			}
		}
		cold, err := w.Check(t.Context(), []string{dir})
		must(t, err)
		if !strings.Contains(fmt.Sprint(cold.Findings), "stale-host-read") {
			t.Errorf("no finding spans two files: %v", cold.Findings)
		}
		shown.await(t, cold.Findings)

		for _, name := range names {
			s.Forget(filepath.Join(dir, name))
		}
		shown.await(t, nil)
		if s.Close(); len(s.indexes)+len(s.queues)+len(s.published)+s.running > 0 {
			t.Errorf("the closed files have left %v and %v", s.queues, s.published)
		}
	}
}
