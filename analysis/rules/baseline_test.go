package rules_test

import (
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/analysis/workspace"
)

var verdict = regexp.MustCompile(`(?m)^.*:(\d+):\d+: remark: .*\[OMP11([12])\]`)

func TestGlobalizationVerdictsAreTheCompilersOwn(t *testing.T) {
	path := filepath.Join("..", "..", "testdata", "rules", "globalization.c")
	remarks, err := exec.CommandContext(t.Context(), "clang-22", "-fopenmp", "--offload-arch=sm_80", "-nogpulib", "-nogpuinc",
		"--cuda-feature=+ptx80", "-O2", "-gline-tables-only", "--offload-device-only", "-S", "-emit-llvm",
		"-Rpass=openmp-opt", "-Rpass-missed=openmp-opt", "-o", "/dev/null", path).CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, remarks)
	}
	onHeap := map[int]bool{}
	for _, m := range verdict.FindAllStringSubmatch(string(remarks), -1) {
		line, _ := strconv.Atoi(m[1])
		onHeap[line] = onHeap[line] || m[2] == "2"
	}
	got, messages := map[int]bool{}, map[string]string{}
	for _, f := range check(t, workspace.Options{}, path) {
		if f.Rule == "globalization" {
			got[f.Range.Line] = strings.Contains(f.Message, "device heap")
			messages[f.Variable] = f.Severity.String() + ": " + f.Message
			for _, step := range f.Related {
				messages[f.Variable] += " / " + step.Message
			}
		}
	}
	if diff := cmp.Diff(onHeap, got); diff != "" {
		t.Errorf("on the heap, by line (-clang +omplens):\n%s", diff)
	}
	for variable, want := range map[string]string{
		"stored":  "warning: stored \\(24 bytes\\) lives on the device heap .* goes to keep here / the address of stored is stored here$",
		"passed1": "information: passed1 \\(40 bytes\\) .* goes to forward here / elsewhere may keep the address of passed1$",
		"row":     "information: row \\(8 bytes\\) lives in shared memory .* / this parallel region shares row / the threads use row here$",
	} {
		if !regexp.MustCompile(want).MatchString(messages[variable]) {
			t.Errorf("%s: got %q", variable, messages[variable])
		}
	}
}
