package rules_test

import (
	"cmp"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"omplens/analysis"
	"omplens/analysis/workspace"
)

// marker is a comment alone on its line, "want RULE VARIABLE; RULE VARIABLE". It
// lists the findings that start on the next line, with - for no variable.
var marker = regexp.MustCompile(`^\s*(?://|!|[cC*]\s)\s*want (.*\S)`)

func check(t *testing.T, options workspace.Options, path string) []analysis.Finding {
	t.Helper()
	w, err := workspace.New(options)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := w.Close(); err != nil {
			t.Error(err)
		}
	}()
	report, err := w.Check(t.Context(), []string{path})
	if err != nil {
		t.Fatal(err)
	}
	return report.Findings
}

func markers(t *testing.T, program string) []string {
	t.Helper()
	var want []string
	err := filepath.WalkDir(program, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		text, err := os.ReadFile(path)
		for i, line := range strings.Split(string(text), "\n") {
			if m := marker.FindStringSubmatch(line); m != nil {
				for finding := range strings.SplitSeq(m[1], ";") {
					want = append(want, fmt.Sprintf("%s:%d %s", entry.Name(), i+2, strings.TrimSpace(finding)))
				}
			}
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(want)
	return want
}

// Every file and every folder of these is one program, whose findings must match
// its markers one to one.
func TestMarkers(t *testing.T) {
	for _, folder := range []string{"rules", "mapping", "fortran"} {
		programs, err := filepath.Glob(filepath.Join("..", "..", "testdata", folder, "*"))
		if err != nil || len(programs) == 0 {
			t.Fatalf("no programs in %s: %v", folder, err)
		}
		for _, program := range programs {
			t.Run(filepath.Base(program), func(t *testing.T) {
				t.Parallel()
				matchMarkers(t, workspace.Options{}, program)
			})
		}
	}
}

// The older clang lays its maps out differently, and AMDGPU has its own address spaces.
func TestMarkersWithClang19ForAMD(t *testing.T) {
	// Debian cannot install both versions' omp.h.
	resources, err := exec.CommandContext(t.Context(), "clang-22", "-print-resource-dir").Output()
	if err != nil {
		t.Fatal(err)
	}
	headers := filepath.Join(strings.TrimSpace(string(resources)), "include")
	programs, err := filepath.Glob(filepath.Join("..", "..", "testdata", "rules", "*.c*"))
	if err != nil || len(programs) == 0 {
		t.Fatalf("no programs: %v", err)
	}
	for _, program := range programs {
		t.Run(filepath.Base(program), func(t *testing.T) {
			t.Parallel()
			matchMarkers(t, workspace.Options{Clang: "clang-19", Arch: "gfx90a", Flags: []string{"-idirafter", headers}}, program)
		})
	}
}

func TestMarkersOfOpenMP6(t *testing.T) {
	t.Parallel()
	matchMarkers(t, workspace.Options{Flags: []string{"-fopenmp-version=60"}}, filepath.Join("..", "..", "testdata", "openmp6.c"))
}

func matchMarkers(t *testing.T, options workspace.Options, program string) {
	t.Helper()
	options.Flags = append([]string{"-fopenmp-version=52"}, options.Flags...)
	var got, messages []string
	for _, f := range check(t, options, program) {
		got = append(got, fmt.Sprintf("%s:%d %s %s", filepath.Base(f.Range.File), f.Range.Line, f.Rule, cmp.Or(f.Variable, "-")))
		messages = append(messages, fmt.Sprintf("%d: %s", f.Range.Line, f.Message))
	}
	slices.Sort(got)
	if diff := gocmp.Diff(markers(t, program), got); diff != "" {
		t.Errorf("findings (-want +got):\n%s\n%s", diff, strings.Join(messages, "\n"))
	}
}
