package flang_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omplens/outline/directive"
	"omplens/outline/raise"
	"omplens/outline/raise/flang"
	"omplens/outline/source"
)

var (
	hostFlags   = strings.Fields("-fc1 -fopenmp -fopenmp-version=52 -fopenmp-targets=amdgcn-amd-amdhsa -o -")
	deviceFlags = strings.Fields("-fc1 -fopenmp -fopenmp-version=52 -triple amdgcn-amd-amdhsa -fopenmp-is-target-device -o -")
	hlfirFlags  = strings.Fields("-emit-hlfir -mmlir -mlir-print-op-generic -mmlir -mlir-print-debuginfo")
)

// program is a source file in a folder of its own.
type program struct {
	testing.TB
	path, text string
}

func write(t testing.TB, name, text string) program {
	t.Helper()
	p := program{t, filepath.Join(t.TempDir(), name), text}
	if err := os.WriteFile(p.path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return p
}

func (p program) run(tool string, args ...string) string {
	p.Helper()
	var stderr strings.Builder
	cmd := exec.CommandContext(p.Context(), tool, args...)
	cmd.Dir, cmd.Stderr = filepath.Dir(p.path), &stderr
	out, err := cmd.Output()
	if err != nil {
		p.Fatalf("%s: %v\n%s", tool, err, &stderr)
	}
	return string(out)
}

func (p program) flang(flags ...[]string) string {
	p.Helper()
	return p.run("flang-22", append(slices.Concat(flags...), p.path)...)
}

func (p program) input(flags ...string) raise.Input {
	p.Helper()
	file := source.NewFile(p.path, p.text)
	return raise.Input{
		Host: p.flang(hostFlags, hlfirFlags, flags), Device: p.flang(deviceFlags, hlfirFlags, flags),
		Syntax: directive.FreeForm,
		Sources: func(path string) *source.File {
			if path == p.path {
				return file
			}
			return nil
		},
		Preprocess:  func() (string, error) { return p.flang(hostFlags, []string{"-E"}), nil },
		EntryPrefix: func(string) string { return "" },
	}
}

func raised(t testing.TB, in raise.Input) *flang.Unit {
	t.Helper()
	u, err := flang.Raise(in)
	if err != nil {
		t.Fatal(err)
	}
	return u
}

// sound raises the program, and fails if any of it is left out.
func (p program) sound(flags ...string) *flang.Unit {
	p.Helper()
	u := raised(p, p.input(flags...))
	p.Cleanup(func() {
		for _, problem := range u.Problems {
			p.Errorf("%s: %s", problem.Range.Pos, problem.Message)
		}
	})
	return u
}
