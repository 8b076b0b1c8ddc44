package outline_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// The programs of testdata/mlir that flang compiles.
var programs = []string{"siblings.f90", "storage.f90", "types.f90"}

func testdata(t testing.TB, name string) string {
	t.Helper()
	path, err := filepath.Abs(filepath.Join("..", "testdata", "mlir", name))
	if err != nil {
		t.Fatal(err)
	}
	return path
}

// run returns what a tool prints when it is given input, in a folder of its own.
func run(t testing.TB, input, tool string, args ...string) string {
	t.Helper()
	var complaints strings.Builder
	command := exec.CommandContext(t.Context(), tool, args...)
	command.Dir, command.Stdin, command.Stderr = t.TempDir(), strings.NewReader(input), &complaints
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%.2000s", command, err, &complaints)
	}
	return string(output)
}

func flang(t testing.TB, args ...string) string {
	t.Helper()
	return run(t, "", "flang-22", slices.Concat([]string{"-fc1", "-fopenmp", "-fopenmp-version=52", "-o", "-"}, args)...)
}

func flangForDevice(t testing.TB, args ...string) string {
	t.Helper()
	return flang(t, append(strings.Fields("-triple amdgcn-amd-amdhsa -target-cpu gfx90a -fopenmp-is-target-device -nogpulib"), args...)...)
}

// firOpt verifies a module, runs passes on it and returns it in the generic syntax.
func firOpt(t testing.TB, module string, passes ...string) string {
	t.Helper()
	return run(t, module, "fir-opt-22", append(passes, "--mlir-print-op-generic")...)
}

// deviceText returns a file of testdata/mlir as a device module in the generic syntax.
func deviceText(t testing.TB, name string) string {
	t.Helper()
	if filepath.Ext(name) == ".mlir" {
		return firOpt(t, "", "--mlir-print-debuginfo", testdata(t, name))
	}
	return flangForDevice(t, "-emit-hlfir", "-mmlir", "-mlir-print-op-generic", "-mmlir", "-mlir-print-debuginfo", testdata(t, name))
}

func read(t testing.TB, text string) *ir.Op {
	t.Helper()
	module, err := mlir.Read(text)
	if err == nil {
		err = ir.Verify(module)
	}
	if err != nil {
		t.Fatal(err)
	}
	return module
}

func write(t testing.TB, name, text string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestFlangOutputRoundTrips(t *testing.T) {
	for _, name := range append(programs, "nested.mlir") {
		text := deviceText(t, name)
		if firOpt(t, mlir.Print(read(t, text)), "--mlir-print-debuginfo") != firOpt(t, text, "--mlir-print-debuginfo") {
			t.Errorf("fir-opt reads another module after %s has been read and printed", name)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, name := range programs {
		text := deviceText(b, name)
		b.Run(name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				if _, err := mlir.Read(text); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
