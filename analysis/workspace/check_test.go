package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestMain(m *testing.M) {
	cache, err := os.MkdirTemp("", "omplens-workspace")
	if err = errors.Join(err, os.Setenv("OMPLENS_CACHE", cache)); err != nil {
		log.Fatal(err)
	}
	code := m.Run()
	_ = os.RemoveAll(cache)
	os.Exit(code)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func folder(t *testing.T, files map[string]string) string {
	dir := t.TempDir()
	for name, text := range files {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o700))
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(strings.ReplaceAll(text, "$DIR", dir)), 0o700))
	}
	return dir
}

func newWorkspace(t *testing.T, o Options) *Workspace {
	w, err := New(o)
	must(t, err)
	t.Cleanup(func() { must(t, w.Close()) })
	return w
}

// check analyses one path in dir. Each finding must read as "file:line rule message" does, up to where that ends.
func check(t *testing.T, o Options, dir, name string, want ...string) *Report {
	t.Helper()
	report, err := newWorkspace(t, o).Check(t.Context(), []string{filepath.Join(dir, name)})
	must(t, err)
	var got []string
	for _, f := range report.Findings {
		got = append(got, fmt.Sprintf("%s:%d %s %s", strings.TrimPrefix(f.Range.File, dir+"/"), f.Range.Line, f.Rule, f.Message))
	}
	if !slices.EqualFunc(got, want, strings.HasPrefix) {
		t.Errorf("got:\n%s\nwant:\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
	return report
}

const (
	// Its one fault is on line 2.
	faulty = `static void scale(double *u, double *spare, int n) {
#pragma omp target teams distribute parallel for map(tofrom: u[0:n], spare[0:n])
  for (int i = 0; i < n; i++) u[i] *= 2;
}
void run(double *u, int n) { scale(u, u + n, n); }
`
	broken = "int broken = ;\n"
)

func TestFolder(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"a.c": `#include "shared.h"`, "sub/b.cpp": `#include "../shared.h"`, "shared.h": faulty, "z.c": faulty,
		"unused.h": broken, ".git/a.c": broken, "build/CMakeFiles/probe.c": broken, "notes.txt": broken,
	})
	report := check(t, Options{}, dir, ".", "shared.h:2 unused-map", "z.c:2 unused-map")
	if want := []string{dir + "/a.c", dir + "/sub/b.cpp", dir + "/z.c"}; !slices.Equal(report.Files, want) || report.Kernels != 3 || report.Incomplete() {
		t.Errorf("got %+v", report)
	}
}

func TestDatabaseChoosesTheFiles(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"src/a.c": "#if WANTED\n" + faulty + "#endif\n", "src/unlisted.c": broken, "other/b.c": broken,
		"build/compile_commands.json": `[{"directory": "$DIR", "file": "src/a.c", "command": "cc -DWANTED -c src/a.c"},
			{"directory": "$DIR", "file": "other/b.c", "command": "cc -c other/b.c"},
			{"directory": "$DIR", "file": "other/gone.c", "command": "cc -c other/gone.c"}]`,
	})
	check(t, Options{}, dir, "src", "src/a.c:3 unused-map")
	check(t, Options{}, dir, "other", "other/b.c:1 compile-error", "other/gone.c:1 not-analysed the file is missing")
	link := filepath.Join(t.TempDir(), "link")
	must(t, os.Symlink(dir, link))
	check(t, Options{}, link, "src", "src/a.c:3 unused-map")
}

func TestNamedHeader(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"needs.h": strings.ReplaceAll(faulty, "double", "real"), "idle.h": strings.Replace(faulty, "static", "", 1),
		"a.c": "typedef float real;\n#include \"needs.h\"\n#if 0\n#include \"idle.h\"\n#endif\n" +
			strings.NewReplacer("scale", "own", "run", "go").Replace(faulty),
	})
	check(t, Options{}, dir, "needs.h", "needs.h:2 unused-map")
	check(t, Options{}, dir, "idle.h", "idle.h:2 unused-map")
}

func TestCompileErrors(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{
		"device.c":    "#ifdef __NVPTX__\n#error no\n#endif\n",
		"header.c":    "\n#include \"outer.h\"\n",
		"outer.h":     "#include \"inner.h\"\n",
		"inner.h":     broken,
		"library.cpp": "#include <memory>\nstruct S;\nstd::unique_ptr<S> p;\n",
		"note.c":      "int twice;\nfloat twice;\n",
	})
	report := check(t, Options{}, dir, ".",
		"device.c:2 compile-error no (only when compiling for the device)",
		"header.c:2 compile-error in inner.h:1: expected expression",
		"inner.h:1 compile-error expected expression",
		"library.cpp:3 compile-error in ",
		"note.c:2 compile-error redefinition",
	)
	if notes := report.Findings[len(report.Findings)-1].Related; !report.Incomplete() || len(notes) != 1 || notes[0].Range.Line != 1 {
		t.Errorf("got notes %v, incomplete %v", notes, report.Incomplete())
	}
}

func TestCompilerFaults(t *testing.T) {
	t.Parallel()
	dir := folder(t, map[string]string{"a.c": faulty, "crash.c": "#pragma clang __debug crash\n", "f.f90": "end\n"})
	check(t, Options{Clang: filepath.Join(dir, "absent")}, dir, "a.c", "a.c:2 not-analysed clang was not found")
	report := check(t, Options{Flang: filepath.Join(dir, "absent")}, dir, ".",
		"a.c:2 unused-map", "crash.c:1 not-analysed clang", "f.f90:1 not-analysed flang was not found")
	if !report.Incomplete() {
		t.Error("the report passes for complete")
	}
}

func TestBadPaths(t *testing.T) {
	dir := folder(t, map[string]string{"empty/notes.txt": "", "empty/lone.inc": "", "bad/a.c": "", "bad/compile_commands.json": "{"})
	w := newWorkspace(t, Options{})
	for name, want := range map[string]string{
		"absent.c": "no such file", "empty": "holds no C", "empty/notes.txt": "is not C", "bad": "generate it again",
		"empty/lone.inc": "no source was found that includes",
	} {
		if _, err := w.Check(t.Context(), []string{filepath.Join(dir, name)}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", name, err, want)
		}
	}
}

type panicking struct{ unusable }

func (*panicking) compile(context.Context, *snapshot) (compiled, error) {
	return compiled{lift: func() (raised, error) { panic("fault") }}, nil
}

func TestPanicCostsOneFile(t *testing.T) {
	log.SetOutput(t.Output())
	defer log.SetOutput(os.Stderr)
	found := newWorkspace(t, Options{}).newPass(t.Context(), "/a.c", &panicking{}, map[string]string{"/a.c": faulty}).mapping().findings
	if len(found) != 1 || found[0].Rule != "not-analysed" || found[0].Range.Line != 2 || !strings.Contains(found[0].Message, "(fault)") {
		t.Errorf("got %+v", found)
	}
}

func listing(t *testing.T, dir string) (paths []string) {
	must(t, filepath.WalkDir(dir, func(path string, _ fs.DirEntry, err error) error {
		paths = append(paths, path)
		return err
	}))
	return paths
}

func TestFortranModules(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("../../testdata/modules")))
	verify := func() {
		t.Helper()
		before := listing(t, dir)
		report := check(t, Options{}, dir, ".", "src/b_step.F90:30 missing-reduction")
		if len(report.Files) != 5 || report.Kernels != 2 || !slices.Equal(listing(t, dir), before) {
			t.Errorf("got %+v, and the folder holds %v", report, listing(t, dir))
		}
	}
	verify()

	flang, err := newWorkspace(t, Options{}).tools.Flang(t.Context())
	must(t, err)
	// CMake's probes only compile, since linking needs flang's runtime.
	cmake := exec.Command("cmake", "-S", dir, "-B", filepath.Join(dir, "build"), "-DCMAKE_EXPORT_COMPILE_COMMANDS=ON",
		"-DCMAKE_Fortran_COMPILER="+flang.Path, "-DCMAKE_TRY_COMPILE_TARGET_TYPE=STATIC_LIBRARY")
	if out, err := cmake.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	// From here on the file compiles only with the macro that the database defines.
	step := filepath.Join(dir, "src/b_step.F90")
	text, err := os.ReadFile(step)
	must(t, err)
	must(t, os.WriteFile(step, []byte(strings.Replace(string(text), "0.1_wp", "undeclared", 1)), 0o600))
	verify()
}

func TestFortranThatCannotBeAnalysed(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		files map[string]string
		want  string
	}{
		"missing module": {map[string]string{
			"a.f90": "use b\nend\n", "b.f90": "module b\nuse absent\nend module\n",
		}, "b.f90:2 not-analysed module absent was not found"},
		"cycle": {map[string]string{
			"a.f90": "module a\nuse b\nend module\n", "b.f90": "module b\nuse a\nend module\n", "main.f90": "use b\nend\n",
		}, "b.f90:2 not-analysed modules form a cycle (a uses b uses a)"},
		"unimplemented": {map[string]string{
			"a.f90": "integer :: x\n!$omp target private(x) allocate(x)\nx = 1\n!$omp end target\nend\n",
		}, "a.f90:2 not-analysed flang has not implemented"},
	} {
		t.Run(name, func(t *testing.T) { check(t, Options{}, folder(t, c.files), ".", c.want) })
	}
}
