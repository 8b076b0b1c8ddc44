package main

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"omplens/outline/directive"
	"omplens/outline/source"
)

// language is what differs between measuring C or C++ and measuring Fortran.
type language struct {
	syntax   directive.Syntax
	compiler string
	arch     string
	flags    []string // what the baseline needs beyond baselineFlags
	probe    string   // given N, a kernel that maps unused_N for nothing and does not copy stale_N back
}

var baselineFlags = []string{
	"-fopenmp", "-nogpulib", "-O2", "-gline-tables-only", "--offload-device-only", "-S", "-emit-llvm",
	"-Rpass=openmp-opt", "-Rpass-missed=openmp-opt", "-o", os.DevNull,
}

const cProbe = `
double omplens_probe(double *unused_%[1]d, int n) {
  double stale_%[1]d[64] = {0};
#pragma omp target teams distribute parallel for map(to: stale_%[1]d, unused_%[1]d[0:n])
  for (int i = 0; i < 64; i++)
    stale_%[1]d[i] = %[1]d;
  return stale_%[1]d[1];
}
`

// fortranProbe is valid in both source forms.
const fortranProbe = `
      subroutine omplens_probe(out, unused_%[1]d, n)
      integer n, i
      real out, stale_%[1]d(64), unused_%[1]d(n)
!$omp target teams distribute parallel do map(to:stale_%[1]d,unused_%[1]d)
      do i = 1, 64
        stale_%[1]d(i) = %[1]d
      end do
      out = stale_%[1]d(1)
      end subroutine
`

// The compilers are named to the server too, so that both sides use the same.
var (
	clang = cmp.Or(os.Getenv("OMPLENS_CLANG"), "clang-22")
	flang = cmp.Or(os.Getenv("OMPLENS_FLANG"), "flang-22")
)

func languageOf(path, scratch string) language {
	extension := strings.ToLower(filepath.Ext(path))
	if !strings.HasPrefix(extension, ".f") {
		return language{directive.C, clang, "sm_80", []string{"-nogpuinc", "--cuda-feature=+ptx80"}, cProbe}
	}
	l := language{directive.FreeForm, flang, "gfx90a", []string{"-module-dir", scratch}, fortranProbe}
	if extension == ".f" || extension == ".for" {
		l.syntax = directive.FixedForm
	}
	return l
}

// edited returns the nth version of a file. Each has a probe kernel that no
// cache has seen, and moves the file's own kernels by a line from the last.
func (l language) edited(f *source.File, n int) string {
	at := len(f.Text)
	for _, d := range directive.Scan(f, l.syntax) {
		if d.Has("target") {
			at = f.Offset(d.Range.Line, 1)
			break
		}
	}
	return f.Text[:at] + strings.Repeat("\n", n) + f.Text[at:] + fmt.Sprintf(l.probe, n)
}
