package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func render(t *testing.T, path string, want map[Form][]string) (*Kernel, map[Form]string) {
	t.Helper()
	out, err := newWorkspace(t, Options{}).Outline(t.Context(), path)
	if must(t, err); len(out.Kernels) != 1 || len(out.Findings) > 0 {
		t.Fatalf("got %d kernels and %+v", len(out.Kernels), out.Findings)
	}
	texts := map[Form]string{}
	for form, parts := range want {
		texts[form], err = out.Kernels[0].Render(t.Context(), form)
		must(t, err)
		for _, part := range parts {
			if !strings.Contains(texts[form], part) {
				t.Errorf("the %s form lacks %q:\n%.2000s", form, part, texts[form])
			}
		}
	}
	return out.Kernels[0], texts
}

func TestOutlineC(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{"a.h": faulty, "a.c": "#include \"a.h\"\nvoid other(void) {\n#pragma omp target\n;\n}\n"})
	render(t, filepath.Join(dir, "a.h"), map[Form][]string{
		Signature: {"kernel scale:2", "SPMD"},
		MLIR:      {`omplens.parent = "scale"`, `res_attrs = [{omplens.name = "u"}]`},
		LLVM:      {"define", "_scale_l2("},
	})
}

func TestOutlineFortranAndItsMLIR(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{"a.f90": `subroutine copy(u, v)
  real :: u(8), v(:)
  !$omp target map(to: u) map(from: v)
  v(1) = u(1)
  !$omp end target
end subroutine
`})
	forms := map[Form][]string{
		Signature: {"kernel copy:3"},
		MLIR:      {"hlfir.assign", `res_attrs = [{omplens.name = "v"}]`},
		LLVM:      {"define", "_l3("},
	}
	kernel, texts := render(t, filepath.Join(dir, "a.f90"), forms)
	if !strings.Contains(texts[LLVM], "@"+kernel.Signature.Entry+"(") {
		t.Errorf("the module does not define %s", kernel.Signature.Entry)
	}
	must(t, os.WriteFile(filepath.Join(dir, "a.mlir"), []byte(texts[MLIR]), 0o600))
	kernel, _ = render(t, filepath.Join(dir, "a.mlir"), forms)
	if results := kernel.Signature.Results(); len(results) != 1 || results[0].Name != "v" {
		t.Errorf("got results %+v", results)
	}
}

func TestOutlineCustomSyntax(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"good.mlir": `module attributes {llvm.target_triple = "amdgcn-amd-amdhsa", omp.is_gpu = true, omp.is_target_device = true} {
func.func @f() { omp.target { omp.terminator }
  return } }`,
		"bad.mlir": "func.func @f() {\n  nonsense\n}\n",
	})
	render(t, filepath.Join(dir, "good.mlir"), map[Form][]string{Signature: {"kernel f:2"}, MLIR: {"omp.target"}, LLVM: {"amdgpu_kernel"}})
	out, err := newWorkspace(t, Options{}).Outline(t.Context(), filepath.Join(dir, "bad.mlir"))
	if must(t, err); !out.Incomplete() || !strings.Contains(out.Findings[0].Message, "nonsense") {
		t.Errorf("got %+v", out.Findings)
	}
}
