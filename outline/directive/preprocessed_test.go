package directive_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/outline/directive"
	"omplens/outline/source"
)

func TestScanPreprocessed(t *testing.T) {
	const header = `h é\.h`
	long := strings.Repeat("b", 60)
	for _, c := range []struct {
		compiler, file string
		syntax         directive.Syntax
		text, included string
		want           string
		lines          []int // the last directive is in the header, on line 2
	}{
		{
			"clang-22", "a.c", directive.C,
			"#define T _Pragma(\"omp target map(a)\") _Pragma(\"omp teams\")\n#define M map(to: a[0:N])\n#define N 3\n" +
				"x; T\n#pragma omp target \\\n M\n#if 0\n#pragma omp task\n#endif\n#pragma omp barrier\n",
			"\n#pragma omp taskwait\n",
			"target | map<a>\nteams\ntarget | map{to}<a[0:3]>\nbarrier\ntaskwait", []int{4, 4, 5, 10, 2},
		},
		{
			"flang-22", "a.F90", directive.FreeForm,
			"#define M map(to:a)\n!$omp target M &\n#if 0\n!$omp nowait &\n#endif\n!$omp map(" + long + ")\n" +
				strings.Repeat("\n", 20) + "  !$omp end target\n",
			"\n!$omp taskwait\n",
			"target | map{to}<a> | map<" + long + ">\nend target\ntaskwait", []int{2, 27, 2},
		},
		{
			"flang-22", "a.F", directive.FixedForm,
			"#define M map(to:a)\nc$omp target M,\nc$omp+map(" + long + ")\n*$omp end target\n",
			"\nc$omp taskwait\n",
			"target | map{to}<a> | map<" + long + ">\nend target\ntaskwait", []int{2, 4, 2},
		},
	} {
		t.Run(c.file, func(t *testing.T) {
			dir := t.TempDir()
			for name, text := range map[string]string{c.file: c.text + "#include <" + header + ">\n", header: c.included} {
				if err := os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			cmd := exec.CommandContext(t.Context(), c.compiler, "-fopenmp", "-I.", "-E", c.file)
			cmd.Dir = dir
			out, err := cmd.Output()
			if err != nil {
				t.Fatal(err)
			}

			found := directive.ScanPreprocessed(string(out), dir, c.syntax)
			if got := describe(found); got != c.want {
				t.Fatalf("got\n%s\nwant\n%s\nfrom\n%s", got, c.want, out)
			}
			for i, d := range found {
				want := source.Pos{File: filepath.Join(dir, c.file), Line: c.lines[i]}
				if i == len(found)-1 {
					want.File = filepath.Join(dir, header)
				}
				if diff := cmp.Diff(source.At(want), d.Range); diff != "" || !d.Expanded {
					t.Errorf("%s (expanded: %t):\n%s", d.Name, d.Expanded, diff)
				}
			}
			if it := found[0].Clauses[0].Items[0]; it.Range != (source.Range{}) {
				t.Errorf("an expanded item has the range %v", it.Range)
			}
		})
	}
}
