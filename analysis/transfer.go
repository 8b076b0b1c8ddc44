package analysis

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"omplens/analysis/effect"
	"omplens/analysis/program"
	"omplens/outline/ir"
	"omplens/outline/source"
)

// Transfer is what an item of a directive does when the whole program runs.
type Transfer struct {
	Directive source.Range // its name
	Data      bool         // the directive has no kernel
	Range     source.Range // the item in its clause, or else the directive's name
	Name      string
	Clause    string // such as "map(to: u[0:n])"
	Copies    string // such as "copied back, 8*n bytes"; empty if unknown
	Traffic   Traffic
	Lives     []*program.Life // of the allocations that it acts on
}

// Transfers returns one transfer for each item that the user sees, in source
// order. It sums up all calls, and all instantiations of a template.
func Transfers(result *program.Result) []Transfer {
	var all []Transfer
	for _, at := range slices.SortedFunc(maps.Keys(result.Transfers), source.Pos.Compare) {
		twins := map[string][]*program.Transfer{}
		for _, t := range result.Transfers[at] {
			twins[t.Item.Name] = append(twins[t.Item.Name], t)
		}
		for _, name := range slices.Sorted(maps.Keys(twins)) {
			t := total(twins[name])
			all = append(all, Transfer{
				Directive: t.Construct.Range, Data: t.Construct.Kind != effect.Target,
				Range: t.Item.Range, Name: name, Clause: clauseOf(t), Copies: copiesOf(t), Traffic: trafficOf(t), Lives: t.Lives,
			})
		}
	}
	return all
}

func total(twins []*program.Transfer) program.Transfer {
	sum := *twins[0]
	for _, t := range twins[1:] {
		sum.Runs += t.Runs
		sum.CopiesIn += t.CopiesIn
		sum.CopiesOut += t.CopiesOut
		sum.Allocates += t.Allocates
		sum.Absent += t.Absent
		sum.Unknown += t.Unknown
		sum.Lives = slices.Concat(sum.Lives, t.Lives)
		sum.MappedAt = cmp.Or(sum.MappedAt, t.MappedAt)
		if sum.Bytes != t.Bytes {
			sum.Bytes = ""
		}
	}
	return sum
}

func clauseOf(t program.Transfer) string {
	item := t.Item
	switch {
	case item.Clause != "" && item.Clause != "map":
		return item.Clause + "(" + item.Spelling + ")"
	case item.Flags&ir.Delete != 0:
		return "map(delete: " + item.Spelling + ")"
	case t.Construct.Kind == effect.Exit && item.Flags&ir.From == 0:
		return "map(release: " + item.Spelling + ")"
	}
	return "map(" + item.Flags.MapType() + ": " + item.Spelling + ")"
}

func copiesOf(t program.Transfer) string {
	present, size := "already present", ""
	if at := t.MappedAt; at.Known() {
		present += fmt.Sprintf(" (%s:%d)", filepath.Base(at.File), at.Line)
	}
	if t.Bytes != "" {
		size = ", " + t.Bytes + " bytes"
	}
	var ways []string
	if t.CopiesIn > 0 {
		ways = append(ways, "in")
	}
	if t.CopiesOut > 0 {
		ways = append(ways, "back")
	}
	copied, exit := "copied "+strings.Join(ways, " and "), t.Construct.Kind == effect.Exit
	switch times := max(t.CopiesIn, t.CopiesOut); {
	case t.Unknown > 0:
		return ""
	case t.Absent == t.Runs:
		return "not present, no copy"
	case times >= t.Runs:
		return copied + size
	case times > 0 && (exit || t.Absent > 0):
		return "sometimes " + copied + size
	case times > 0:
		return copied + size + ", or " + present
	case exit && t.Item.Flags&ir.From != 0:
		return "stays mapped, no copy"
	case exit:
		return "no copy"
	case t.Allocates == t.Runs:
		return "allocated" + size + ", no copy"
	case t.Allocates > 0:
		return "allocated or " + present + ", no copy"
	case t.Absent > 0:
		return "sometimes not present, no copy"
	}
	return present + ", no copy"
}

// With returns the signature with what its parameters copy. The places of both must refer to the same text.
func (s Signature) With(transfers []Transfer) Signature {
	s.Parameters = slices.Clone(s.Parameters)
	for i, p := range s.Parameters {
		if j := slices.IndexFunc(transfers, func(t Transfer) bool { return t.Range.Pos == p.Range.Pos && t.Name == p.Name }); j >= 0 {
			s.Parameters[i].Copies, s.Parameters[i].Traffic = transfers[j].Copies, transfers[j].Traffic
		}
	}
	return s
}

// TransferTable lays out the items of a data directive as a signature does its parameters.
func TransferTable(transfers []Transfer) string {
	var rows [][]string
	for _, t := range transfers {
		rows = append(rows, []string{t.Clause, t.Copies})
	}
	return table(rows)
}
