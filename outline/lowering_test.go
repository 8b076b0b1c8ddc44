package outline_test

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/outline"
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

var (
	kernelHeading = regexp.MustCompile(`\.amdhsa_kernel (\S+)`)
	functionText  = regexp.MustCompile(`(?s)\.type\t(\S+),@function\n(.*?)(?:\t\.section|\.Lfunc_end)`)
	symbolOrLabel = regexp.MustCompile(`[\w.$]+`)
)

func kernelsIn(assembly string) []string {
	var names []string
	for _, match := range kernelHeading.FindAllStringSubmatch(assembly, -1) {
		names = append(names, match[1])
	}
	return names
}

// code returns the instructions of a kernel and of the functions that it reaches,
// with its own symbols and labels numbered in the order in which they are met.
func code(assembly, kernel string) []string {
	functions := map[string]string{}
	for _, match := range functionText.FindAllStringSubmatch(assembly, -1) {
		functions[match[1]] = match[2]
	}
	var lines []string
	for i, met := 0, []string{kernel}; i < len(met); i++ {
		text := symbolOrLabel.ReplaceAllStringFunc(functions[met[i]], func(word string) string {
			if functions[word] == "" && !strings.HasPrefix(word, ".L") && !strings.HasPrefix(word, kernel) {
				return word
			}
			if !slices.Contains(met, word) {
				met = append(met, word)
			}
			return fmt.Sprint("symbol", slices.Index(met, word))
		})
		lines = slices.AppendSeq(lines, strings.Lines(text))
	}
	return lines
}

func assemble(t *testing.T, module *ir.Op) (assembly, kernel string) {
	t.Helper()
	assembly = flangForDevice(t, "-O2", "-S", write(t, "kernel.mlir", mlir.Print(module)))
	kernels := kernelsIn(assembly)
	if len(kernels) != 1 {
		t.Fatalf("the module lowers to the kernels %q", kernels)
	}
	return assembly, kernels[0]
}

func TestEachModuleLowersToTheOriginalKernel(t *testing.T) {
	for _, name := range programs {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			path := testdata(t, name)
			host := write(t, "host.bc", flang(t, "--offload-targets=amdgcn-amd-amdhsa", "-emit-llvm-bc", path))
			built := flangForDevice(t, "-O2", "-S", "-fopenmp-host-ir-file-path", host, path)
			alone := flangForDevice(t, "-O2", "-S", path)

			var entries []string
			for _, r := range outline.Regions(read(t, deviceText(t, name))) {
				module := outline.Outline(r)
				firOpt(t, mlir.Print(module))

				// Without the host's table, flang does not optimise an entry as a kernel.
				assembly, entry := assemble(t, outline.Executable(module).Set("omp.host_ir_filepath", ir.String(host)))
				entries = append(entries, entry)
				want := code(built, entry)
				if diff := cmp.Diff(want, code(assembly, entry)); diff != "" || len(want) < 5 {
					t.Errorf("%s differs from the real build:\n%s", r.Name, diff)
				}
				if r.Parent == "private_beside_locals" {
					continue // only the executable form can say that a parameter is a local
				}
				if diff := cmp.Diff(code(alone, entry), code(assemble(t, module))); diff != "" {
					t.Errorf("%s differs from the device module:\n%s", r.Name, diff)
				}
			}
			if diff := cmp.Diff(slices.Sorted(slices.Values(kernelsIn(built))), slices.Sorted(slices.Values(entries))); diff != "" {
				t.Errorf("entries:\n%s", diff)
			}
		})
	}
}

func TestNestedRegionsLowerToOneKernel(t *testing.T) {
	var entries []string
	for _, r := range outline.Regions(read(t, deviceText(t, "nested.mlir"))) {
		_, entry := assemble(t, outline.Executable(outline.Outline(r)))
		entries = append(entries, fileID.ReplaceAllString(entry, ""))
	}
	if want := []string{"solve__l25", "solve__l35"}; !slices.Equal(entries, want) {
		t.Errorf("entries = %q", entries)
	}
}
