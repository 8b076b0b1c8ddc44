package outline_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/outline"
	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
	"omplens/outline/source"
)

func signature(r outline.Region) string {
	names := func(list []outline.Parameter) (names []string) {
		for _, p := range list {
			names = append(names, p.Name)
		}
		return names
	}
	parameters, results := outline.Signature(r)
	return fmt.Sprint(r.Name, " ", names(parameters), " -> ", names(results))
}

func TestSignatures(t *testing.T) {
	for name, want := range map[string][]string{
		"storage.f90": {
			"globals:10 [plain k] -> [resident linked plain]",
			"dummies:22 [fixed n assumed label extra i assumed.descriptor n.bound] -> [fixed]",
			"private_beside_locals:31 [grid copy i j] -> [copy]",
			"in_common:46 [p lo hi q] -> [q]",
			"storage:60 [heap view] -> [heap view]",
			"storage:67 [pool] -> [front]",
		},
		"types.f90": {
			"members:31 [route] -> [route%steps]",
			"mapped:38 [route] -> [route]",
			"boxed:47 [points cells x] -> [x]",
			"private_copies:57 [best scratch origin i a] -> [best scratch origin a]",
		},
		"nested.mlir": {"solve:25 [status] -> [status]", "solve:35 [status] -> [status]"},
	} {
		module := read(t, deviceText(t, name))
		before := mlir.Print(module)
		var got []string
		for _, r := range outline.Regions(module) {
			got = append(got, signature(r))
			outlined := outline.Outline(r)
			text := mlir.Print(outlined)
			read(t, text)
			outline.Executable(outlined)
			if mlir.Print(outlined) != text || mlir.Print(outline.Outline(r)) != text {
				t.Errorf("%s does not come out the same twice", r.Name)
			}
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s:\n%s", name, diff)
		}
		if mlir.Print(module) != before {
			t.Errorf("outlining changed %s", name)
		}
	}
}

func TestFunctionRecordsItsOrigin(t *testing.T) {
	r := outline.Regions(read(t, deviceText(t, "siblings.f90")))[1]
	r.Entry, r.Directive = "__omp_offloading_1_2_f_l32", "target teams"
	r.Range = source.Range{Pos: source.Pos{File: "/s.f90", Line: 32, Column: 5}, EndLine: 33, EndColumn: 9}
	function := read(t, mlir.Print(outline.Outline(r))).Body().Entry().Ops[0]
	for name, want := range map[string]string{
		"sym_name":              "kernel_host_driver_32",
		"function_type":         "(!fir.ref<!fir.array<100xf64>>, !fir.ref<i32>, !fir.ref<f64>, !fir.ref<i32>) -> (!fir.ref<f64>)",
		"res_attrs":             `[{omplens.name = "second_sum"}]`,
		"omplens.name":          "host_driver:32",
		"omplens.parent":        "host_driver",
		"omplens.parent_symbol": "_QMhelpersPhost_driver",
		"omplens.directive":     "target teams",
		"omplens.range":         "/s.f90:32:5-33:9",
		"omplens.entry":         r.Entry,
	} {
		if got := function.Text(name); got != want {
			t.Errorf("%s = %s, want %s", name, got, want)
		}
	}
	returned := function.Body().Entry().Terminator().Operands
	if len(returned) != 1 || returned[0].Def.Operands[0].Name != "second_sum" {
		t.Error("the function does not return second_sum")
	}
}

// mentions returns those of the words that text holds.
func mentions(text string, words ...string) []string {
	return slices.DeleteFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

func TestOptimisingCannotMixAKernelWithHostOrSibling(t *testing.T) {
	text := deviceText(t, "siblings.f90")
	optimise := func(module string) string { return firOpt(t, module, "--cse", "--canonicalize") }

	// In flang's module, the two launches come to share the values that describe their maps.
	shared := func(module string) int {
		regions := outline.Regions(read(t, module))
		first := feeding(regions[0].Target)
		return len(slices.DeleteFunc(feeding(regions[1].Target), func(op *ir.Op) bool { return !slices.Contains(first, op) }))
	}
	if before, after := shared(text), shared(optimise(text)); after <= before {
		t.Errorf("the launches share %d operations before optimising and %d after", before, after)
	}

	host := []string{"host_table", "host_count", "424243", "host_message", `sym_name = "_QMhelpersPhost_driver"`}
	own := [][]string{
		{"first_data", "first_helper", "first_table", "first_i_private", "111119"},
		{"second_data", "second_helper", "second_table", "second_i_private", "222229", "add_reduction"},
	}
	everything := slices.Concat(host, own[0], own[1])
	if got := mentions(optimise(text), slices.Clone(everything)...); !slices.Equal(got, everything) {
		t.Fatalf("flang's module mentions only %q", got)
	}
	for i, r := range outline.Regions(read(t, text)) {
		got := mentions(optimise(mlir.Print(outline.Outline(r))), slices.Clone(everything)...)
		if !slices.Equal(got, own[i]) {
			t.Errorf("%s mentions %q, want %q", r.Name, got, own[i])
		}
	}
}

// feeding returns the operations from whose results op's operands are computed.
func feeding(op *ir.Op) []*ir.Op {
	ops := []*ir.Op{op}
	for i := 0; i < len(ops); i++ {
		for _, v := range ops[i].Operands {
			if v.Def != nil && !slices.Contains(ops, v.Def) {
				ops = append(ops, v.Def)
			}
		}
	}
	return ops
}

func TestAncestorRegionKeepsItsLaunchAndLosesItsBody(t *testing.T) {
	for i, r := range outline.Regions(read(t, deviceText(t, "nested.mlir"))) {
		text := firOpt(t, mlir.Print(outline.Outline(r)))
		got := fmt.Sprint(strings.Count(text, `"omp.target"`), " launches, ", strings.Count(text, `"omp.map.info"`), " maps, ",
			mentions(text, "111119", "device_helper", "999331", "host_report", "222229"))
		if want := []string{"3 launches, 3 maps, [111119 device_helper]", "1 launches, 1 maps, [222229]"}[i]; got != want {
			t.Errorf("%s has %s, want %s", r.Name, got, want)
		}
	}
}

func TestTypeDescriptorsStayOnlyWhereNeeded(t *testing.T) {
	want := map[string][]string{"members": {}, "mapped": {}, "boxed": {"E.dt.point", "E.dt.cell.8"}, "private_copies": {"E.dt.point"}}
	for _, r := range outline.Regions(read(t, deviceText(t, "types.f90"))) {
		got := mentions(mlir.Print(outline.Outline(r)), "E.dt.point", "E.dt.cell.8", "E.dt.path")
		if !slices.Equal(got, want[r.Parent]) {
			t.Errorf("%s keeps %q", r.Name, got)
		}
	}
}

// launchAfter returns a function that maps a(1:n), with an operation between the load of n and the launch.
func launchAfter(between string) string {
	return `"func.func"() <{sym_name = "_QPf"}> ({
	^bb0(%0: !fir.ref<i64>, %1: !fir.ref<f32>):
	  %2 = "fir.declare"(%0) <{uniq_name = "_QFfEn"}> : (!fir.ref<i64>) -> !fir.ref<i64>
	  %3 = "fir.load"(%2) : (!fir.ref<i64>) -> i64
	  ` + between + `
	  %5 = "omp.map.bounds"(%3) : (i64) -> !omp.map_bounds_ty
	  %6 = "omp.map.info"(%1, %5) <{name = "a(1:n)"}> : (!fir.ref<f32>, !omp.map_bounds_ty) -> !fir.ref<f32>
	  "omp.target"(%6) ({ "omp.terminator"() : () -> () }) : (!fir.ref<f32>) -> ()
	}) : () -> ()`
}

func TestLoadIsClonedOnlyIfItWouldReadTheSame(t *testing.T) {
	for between, want := range map[string]string{
		`%4 = "arith.addi"(%3, %3) : (i64, i64) -> i64`:    "f:8 [a n] -> []",
		`"fir.store"(%3, %2) : (i64, !fir.ref<i64>) -> ()`: "f:8 [a n.value] -> []",
		`"fir.call"() <{callee = @g}> : () -> ()`:          "f:8 [a n.value] -> []",
	} {
		if got := signature(outline.Regions(read(t, launchAfter(between)))[0]); got != want {
			t.Errorf("after %s: got %s, want %s", between, got, want)
		}
	}
}

// FuzzOutline checks that the pass ends, without a panic, on whatever the reader accepts.
func FuzzOutline(f *testing.F) {
	valid := launchAfter("")
	f.Add(valid)
	f.Add(strings.Replace(valid, `"fir.declare"(%0)`, `"fir.declare"(%2)`, 1))
	f.Add(strings.Replace(valid, `"fir.load"(%2)`, `"fir.convert"(%3)`, 1))
	f.Add(strings.Replace(valid, `"omp.map.info"(%1`, `"omp.map.info"(%6`, 1))
	f.Add(strings.Replace(valid, `}) : (!fir.ref<f32>)`, `}) {entry = "e"} : (!fir.ref<f32>)`, 1))
	f.Fuzz(func(_ *testing.T, text string) {
		if module, err := mlir.Read(text); err == nil {
			for _, r := range outline.Regions(module) {
				mlir.Print(outline.Executable(outline.Outline(r)))
			}
		}
	})
}
