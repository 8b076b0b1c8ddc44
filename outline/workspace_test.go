package outline_test

import (
	"path/filepath"
	"slices"
	"testing"

	"omplens/analysis/workspace"
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// kernelsOf outlines a source file as the command does.
func kernelsOf(t *testing.T, path string) []*workspace.Kernel {
	t.Helper()
	w, err := workspace.New(workspace.Options{Arch: "gfx90a", Clang: "clang-22", Flang: "flang-22"})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = w.Close() })
	outlined, err := w.Outline(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	if len(outlined.Kernels) == 0 || outlined.Incomplete() {
		t.Fatalf("%s has %d kernels: %v", path, len(outlined.Kernels), outlined.Findings)
	}
	return outlined.Kernels
}

func render(t *testing.T, k *workspace.Kernel, form workspace.Form) string {
	t.Helper()
	text, err := k.Render(t.Context(), form)
	if err != nil {
		t.Fatal(err)
	}
	return text
}

func TestRaisedModulesReadBackAndVerify(t *testing.T) {
	t.Setenv("OMPLENS_CACHE", t.TempDir())
	paths, err := filepath.Glob(testdata(t, "../programs/*.c*"))
	if err != nil || len(paths) == 0 {
		t.Fatal("no programs", err)
	}
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			for _, k := range kernelsOf(t, path) {
				text := render(t, k, workspace.MLIR)
				module := read(t, text)
				if mlir.Print(module) != text {
					t.Errorf("%s does not print back the same", k.Signature.Name)
				}
				checkStandsAlone(t, module)
			}
		})
	}
}

// checkStandsAlone checks that a raised module has one launch, and every function that it calls.
func checkStandsAlone(t *testing.T, module *ir.Op) {
	t.Helper()
	symbols, launches := mlir.NewSymbolTable(module), 0
	for op := range module.All() {
		if op.Name == ir.Target {
			launches++
		}
		if name := op.Text("callee"); name != "" && symbols[name] == nil {
			t.Errorf("the module lacks %s", name)
		}
	}
	if launches != 1 {
		t.Errorf("the module has %d launches", launches)
	}
}

func TestRaisedParametersAreTheUsersVariables(t *testing.T) {
	t.Setenv("OMPLENS_CACHE", t.TempDir())
	want := [][]string{{"a", "lo", "n"}, {"p", "q"}, {"g", "g.value", "g.bound", "g.1"}}
	for i, k := range kernelsOf(t, testdata(t, "inputs.c")) {
		text := render(t, k, workspace.MLIR)
		var got []string
		for _, p := range read(t, text).Body().Entry().Ops[0].Body().Entry().Args {
			got = append(got, p.Name)
		}
		if !slices.Equal(got, want[i]) {
			t.Errorf("%s takes %q, want %q", k.Signature.Name, got, want[i])
		}
		if host := mentions(text, "@host_length", "424243"); len(host) > 0 {
			t.Errorf("%s mentions %q", k.Signature.Name, host)
		}
	}
}
