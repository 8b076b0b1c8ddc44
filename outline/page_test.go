package outline_test

import (
	"flag"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/analysis/workspace"
)

var update = flag.Bool("update", false, "rewrite the examples in docs/outlining.md")

var (
	// example is a block of the page, after a comment that names it.
	example = regexp.MustCompile("(?s)(<!-- example: ([a-z ]+) -->\n```[a-z]*\n).*?```")
	// noise is what an excerpt leaves out of a line: locations, types at its end, metadata.
	noise = regexp.MustCompile(` loc\(#loc\d*\)|, !\w+ !\d+| !dbg !\d+| #\d+|, align \d+|` +
		`operandSegmentSizes = array<[^>]*>(, )?| : \(.*\) -> .*`)
	fileID = regexp.MustCompile(`__omp_offloading_[0-9a-f]+_[0-9a-f]+_`)
)

// excerpt returns the lines of text that match, without what differs between machines.
func excerpt(t *testing.T, text, pattern string) string {
	t.Helper()
	var b strings.Builder
	keep := regexp.MustCompile(pattern)
	text = strings.ReplaceAll(text, testdata(t, "")+string(filepath.Separator), "")
	for line := range strings.Lines(fileID.ReplaceAllString(text, "__omp_offloading_ID_")) {
		if keep.MatchString(line) {
			b.WriteString(strings.ReplaceAll(noise.ReplaceAllString(line, ""), " <{}>", ""))
		}
	}
	if b.Len() == 0 {
		t.Errorf("no line matches %s", pattern)
	}
	return b.String()
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func fortranExamples(t *testing.T) map[string]string {
	t.Helper()
	path := testdata(t, "scale.f90")
	k := kernelsOf(t, path)[0]
	const hlfir = `func.func|math.sqrt|omp.target |omp.terminator|mulf|^    (}|return)|^  }`
	return map[string]string{
		"fortran source":   readFile(t, path),
		"fortran host":     excerpt(t, flang(t, "-emit-hlfir", path), hlfir+`|omp.map`),
		"fortran device":   excerpt(t, flangForDevice(t, "-emit-hlfir", path), hlfir),
		"fortran outlined": excerpt(t, render(t, k, workspace.MLIR), `func\.|^  \^bb|omp\.(map|target"|term)|mulf|^ +}\)|^    \S+ = "fir.load|"hlfir.declare"\(%[ans],`),
		"fortran llvm":     excerpt(t, render(t, k, workspace.LLVM), `^define|^  .*(__kmpc|float)|^}`),
	}
}

func cExamples(t *testing.T) map[string]string {
	t.Helper()
	path := testdata(t, "scale.c")
	k := kernelsOf(t, path)[0]
	clang := func(side string) string {
		flags := "-fopenmp --offload-arch=gfx90a -nogpulib -nogpuinc -fno-discard-value-names -S -emit-llvm -o - "
		return run(t, "", "clang-22", append(strings.Fields(flags+side), path)...)
	}
	const kernel = `^define|^  .*(__kmpc|fmul)|^}`
	return map[string]string{
		"c source":   readFile(t, path),
		"c host":     excerpt(t, clang("--offload-host-only"), `^@.offload_maptypes|^define|fmul|^  .*call .*__omp_offloading|^}`),
		"c device":   excerpt(t, clang("--offload-device-only"), kernel),
		"c outlined": excerpt(t, render(t, k, workspace.MLIR), `^ `),
		"c llvm":     excerpt(t, render(t, k, workspace.LLVM), kernel),
	}
}

func TestPageShowsRealOutput(t *testing.T) {
	t.Setenv("OMPLENS_CACHE", t.TempDir())
	examples := fortranExamples(t)
	maps.Copy(examples, cExamples(t))

	const path = "../docs/outlining.md"
	page := readFile(t, path)
	want := example.ReplaceAllStringFunc(page, func(block string) string {
		match := example.FindStringSubmatch(block)
		defer delete(examples, match[2])
		return match[1] + examples[match[2]] + "```"
	})
	for name := range examples {
		t.Errorf("the page has no example %q", name)
	}
	if *update {
		if err := os.WriteFile(path, []byte(want), 0o600); err != nil {
			t.Fatal(err)
		}
	} else if diff := cmp.Diff(want, page); diff != "" {
		t.Errorf("run go test ./outline -run Page -update:\n%s", diff)
	}
}
