package clang

import (
	"cmp"
	"encoding/hex"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"omplens/device"
)

// A table is a host module's !omp_offload.info: all that the device compile needs of the host.
// OpenMPIRBuilder::createOffloadEntriesAndInfoMetadata defines its form.
type table struct {
	regions []region
	globals []global
}

// A region is the key of a kernel.
type region struct {
	file        device.FileID
	parent      string
	line, count uint32 // count tells apart the regions of one parent and line
}

// A global is a declare target variable, or the address of an indirect function.
type global struct {
	name  string
	flags uint32
}

// The kinds of a table's rows.
const (
	regionRow = 0
	globalRow = 1
)

func (r region) entry() string {
	name := fmt.Sprintf("%s%s_l%d", r.file.EntryPrefix(), r.parent, r.line)
	if r.count > 0 {
		name += fmt.Sprintf("_%d", r.count)
	}
	return name
}

var (
	regionNode = regexp.MustCompile(`^!\{i32 0, i32 (-?\d+), i32 (-?\d+), !"(.*)", i32 (\d+), i32 (\d+), i32 (\d+)\}`)
	globalNode = regexp.MustCompile(`^!\{i32 1, !"(.*)", i32 (\d+), i32 \d+\}`)
	escape     = regexp.MustCompile(`\\([0-9A-F]{2}|\\)`)
)

// readTable reads the table of a module's text.
func readTable(ir string) table {
	_, rest, _ := strings.Cut(ir, "\n!omp_offload.info = !{")
	list, rest, _ := strings.Cut(rest, "}\n")
	rows := map[string]bool{}
	for id := range strings.SplitSeq(list, ", ") {
		rows[id] = true
	}
	var t table
	order := map[region]uint32{}
	for line := range strings.Lines(rest) {
		id, node, _ := strings.Cut(line, " = ")
		if !rows[id] {
			continue
		}
		if m := regionNode.FindStringSubmatch(node); m != nil {
			r := region{device.FileID{Device: number(m[1]), Inode: number(m[2])}, unescape(m[3]), number(m[4]), number(m[5])}
			t.regions, order[r] = append(t.regions, r), number(m[6])
		} else if m := globalNode.FindStringSubmatch(node); m != nil {
			t.globals = append(t.globals, global{unescape(m[1]), number(m[2])})
		}
		if delete(rows, id); len(rows) == 0 {
			break
		}
	}
	slices.SortFunc(t.regions, func(a, b region) int { return cmp.Compare(order[a], order[b]) })
	slices.SortFunc(t.globals, func(a, b global) int { return cmp.Compare(a.name, b.name) })
	return t
}

// number reads an i32, which LLVM prints with a sign.
func number(digits string) uint32 {
	n, _ := strconv.ParseInt(digits, 10, 64) // the patterns take only digits
	return uint32(n)                         //nolint:gosec // the same 32 bits
}

func unescape(s string) string {
	return escape.ReplaceAllStringFunc(s, func(e string) string {
		if b, err := hex.DecodeString(e[1:]); err == nil {
			return string(b)
		}
		return `\`
	})
}

// covers reports whether t has every region of u, and the same globals.
func (t table) covers(u table) bool {
	have := make(map[region]bool, len(t.regions))
	for _, r := range t.regions {
		have[r] = true
	}
	return slices.Equal(t.globals, u.globals) && !slices.ContainsFunc(u.regions, func(r region) bool { return !have[r] })
}

// kernelDefinition matches the line that defines a kernel. Helpers share its prefix, but are internal.
var kernelDefinition = regexp.MustCompile(`^weak_odr [^@]*@"?(__omp_offloading_[^("]+)`)

// compare counts the table's kernels that a device module lacks, and the module's that the
// table lacks. Macros can cause both, even with the exact table.
func (t table) compare(deviceIR string) (absent, extra int) {
	wanted := make(map[string]bool, len(t.regions))
	for _, r := range t.regions {
		wanted[r.entry()] = true
	}
	for definition := range strings.SplitSeq(deviceIR, "\ndefine ") {
		if !strings.HasPrefix(definition, "weak_odr ") {
			continue
		}
		head, _, _ := strings.Cut(definition, "\n")
		if m := kernelDefinition.FindStringSubmatch(head); m != nil {
			if name := unescape(m[1]); wanted[name] {
				delete(wanted, name)
			} else {
				extra++
			}
		}
	}
	return len(wanted), extra
}
