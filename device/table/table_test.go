package table_test

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"omplens/device"
	"omplens/device/devicetest"
	"omplens/device/table"
)

func TestLLVMReadsOurBitcode(t *testing.T) {
	name := rapid.StringMatching(`[a-zA-Z_$.é"\\ ][a-z0-9_é]{0,40}`)
	small := rapid.Uint32Range(0, math.MaxInt32)
	region := rapid.Custom(func(t *rapid.T) table.Region {
		id := device.FileID{Device: rapid.Uint32().Draw(t, "device"), Inode: rapid.Uint32().Draw(t, "inode")}
		return table.Region{File: id, Parent: name.Draw(t, "parent"), Line: small.Draw(t, "line"), Count: small.Draw(t, "count")}
	})
	global := rapid.Custom(func(t *rapid.T) table.Global {
		return table.Global{Name: name.Draw(t, "name"), Flags: small.Draw(t, "flags")}
	})
	for seed := range 12 {
		var want table.Table
		if seed > 0 {
			want.Regions = rapid.SliceOfNDistinct(region, seed, 40*seed, rapid.ID).Example(seed)
			want.Globals = rapid.SliceOfDistinct(global, func(g table.Global) string { return g.Name }).Example(seed)
			slices.SortFunc(want.Globals, func(a, b table.Global) int { return strings.Compare(a.Name, b.Name) })
		}
		path, err := want.Write(t.TempDir())
		if err != nil {
			t.Fatal(err)
		}
		for _, opt := range []string{"opt-19", "opt-22"} {
			got := table.OfHost(devicetest.Run(t, "", opt, "-S", path))
			if diff := cmp.Diff(want, got, cmpopts.EquateEmpty()); diff != "" {
				t.Fatalf("%s, seed %d:\n%s", opt, seed, diff)
			}
		}
	}
}

func TestOfDeviceTakesOnlyKernels(t *testing.T) {
	got := table.OfDevice(`
define weak_odr protected ptx_kernel void @__omp_offloading_fe00_ffffffff_f_l3_l14_2(ptr %0) {
define internal void @__omp_offloading_fe00_1_f_l3_omp_outlined_l9(ptr %0) {
define weak_odr protected void @"__omp_offloading_0_a_\C3\A9_l7"() {
define weak_odr void @_Z1fv() {
`)
	want := []table.Region{
		{File: device.FileID{Device: 0xfe00, Inode: math.MaxUint32}, Parent: "f_l3", Line: 14, Count: 2},
		{File: device.FileID{Inode: 10}, Parent: "é", Line: 7},
	}
	if diff := cmp.Diff(want, got.Regions); diff != "" {
		t.Error(diff)
	}
}
