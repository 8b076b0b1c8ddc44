package analysis

import (
	"testing"

	"omplens/analysis/effect"
	"omplens/analysis/program"
	"omplens/outline/ir"
	"omplens/outline/source"
)

func TestTransfersSumUpInstantiations(t *testing.T) {
	mapped := source.At(source.Pos{File: "/src/solver.c", Line: 31})
	both := program.Transfer{Runs: 2, CopiesIn: 2, CopiesOut: 2, Allocates: 2, Bytes: "8*n"}
	present := program.Transfer{Runs: 1, Bytes: "8*n", MappedAt: mapped}
	for _, c := range []struct {
		kind  effect.Kind
		twins []program.Transfer
		want  string
	}{
		{effect.Target, []program.Transfer{both}, "copied in and back, 8*n bytes"},
		{effect.Target, []program.Transfer{both, {Runs: 1, CopiesIn: 1, CopiesOut: 1, Bytes: "4*n"}}, "copied in and back"},
		{effect.Target, []program.Transfer{present}, "already present (solver.c:31), no copy"},
		{effect.Target, []program.Transfer{both, present}, "copied in and back, 8*n bytes, or already present (solver.c:31)"},
		{effect.Target, []program.Transfer{both, {Runs: 1, Unknown: 1}}, ""},
		{effect.Enter, []program.Transfer{{Runs: 1, Allocates: 1, Bytes: "64"}}, "allocated, 64 bytes, no copy"},
		{effect.Exit, []program.Transfer{present}, "stays mapped, no copy"},
		{effect.Exit, []program.Transfer{{Runs: 2, CopiesOut: 1}}, "sometimes copied back"},
		{effect.Update, []program.Transfer{{Runs: 2, Absent: 2}}, "not present, no copy"},
	} {
		var twins []*program.Transfer
		for _, twin := range c.twins {
			twin.Construct, twin.Item = &effect.Construct{Kind: c.kind}, &effect.Item{Name: "u", Flags: ir.From}
			twins = append(twins, &twin)
		}
		got := Transfers(&program.Result{Transfers: map[source.Pos][]*program.Transfer{{}: twins}})
		if len(got) != 1 || got[0].Copies != c.want {
			t.Errorf("got %+v, want %q", got, c.want)
		}
	}
}
