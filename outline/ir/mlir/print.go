package mlir

import (
	"slices"
	"strconv"
	"strings"

	"omplens/outline/ir"
)

// Print returns op in the generic syntax. Values and blocks are named after their
// hints, and locations are listed at the end under aliases, to keep lines short.
func Print(op *ir.Op) string {
	p := &printer{values: map[*ir.Value]string{}, blocks: map[*ir.Block]string{}, aliases: map[string]int{}}
	p.operation(op, 0)
	for i, loc := range p.locations {
		p.write("#loc", strconv.Itoa(i), " = loc(", loc, ")\n")
	}
	if metadata, ok := op.Get(metadataName).(fileMetadata); ok {
		p.write(string(metadata))
	}
	return p.String()
}

type printer struct {
	strings.Builder
	values    map[*ir.Value]string
	names     namer // of values
	blocks    map[*ir.Block]string
	locations []string
	aliases   map[string]int // indices into locations
}

func (p *printer) write(pieces ...string) {
	for _, piece := range pieces {
		p.WriteString(piece)
	}
}

func (p *printer) indent(depth int) {
	for range depth {
		p.write("  ")
	}
}

// writeList writes each element, with commas between them.
func writeList[T any](p *printer, open string, list []T, end string, element func(T)) {
	p.write(open)
	for i, e := range list {
		if i > 0 {
			p.write(", ")
		}
		element(e)
	}
	p.write(end)
}

func (p *printer) operation(op *ir.Op, depth int) {
	p.indent(depth)
	if len(op.Results) > 0 {
		writeList(p, "", op.Results, " = ", p.value)
	}
	writeList(p, ir.Quote(op.Name)+"(", op.Operands, ")", p.value)
	if len(op.Successors) > 0 {
		writeList(p, "[", op.Successors, "]", func(b *ir.Block) { p.write("^", p.blocks[b]) })
	}
	p.dictionary(" <{", op.Properties, "}>")
	if len(op.Regions) > 0 {
		writeList(p, " (", op.Regions, ")", func(r *ir.Region) { p.region(r, depth) })
	}
	p.dictionary(" {", op.Attributes, "}")
	writeList(p, " : (", op.Operands, ") -> ", p.typeOf)
	if len(op.Results) == 1 && !strings.HasPrefix(string(op.Result().Type), "(") {
		p.typeOf(op.Result())
	} else {
		writeList(p, "(", op.Results, ")", p.typeOf)
	}
	if op.RawLoc == "" && op.Loc.Known() {
		p.location(locationOf(op.Loc))
	} else {
		p.location(op.RawLoc)
	}
	p.write("\n")
}

func (p *printer) typeOf(v *ir.Value) { p.write(string(v.Type)) }

// value names v where it first appears, which may be a use.
func (p *printer) value(v *ir.Value) {
	name, ok := p.values[v]
	if !ok {
		name = p.names.unique(v.Name, "")
		p.values[v] = name
	}
	p.write("%", name)
}

func (p *printer) dictionary(open string, entries ir.Attributes, end string) {
	if slices.ContainsFunc(entries, isMetadata) {
		entries = slices.DeleteFunc(slices.Clone(entries), isMetadata)
	}
	if len(entries) == 0 {
		return
	}
	writeList(p, open, entries, end, func(a ir.Named) {
		p.write(ir.Identifier(a.Name))
		if _, unit := a.Value.(ir.Unit); !unit {
			p.write(" = ", a.Value.MLIR())
		}
	})
}

func isMetadata(a ir.Named) bool {
	_, ok := a.Value.(fileMetadata)
	return ok
}

func (p *printer) location(loc string) {
	if loc == "" {
		return
	}
	i, ok := p.aliases[loc]
	if !ok {
		i = len(p.locations)
		p.aliases[loc], p.locations = i, append(p.locations, loc)
	}
	p.write(" loc(#loc", strconv.Itoa(i), ")")
}

func (p *printer) region(r *ir.Region, depth int) {
	var labels namer
	entered := false // whether a branch goes to the first block
	for _, b := range r.Blocks {
		p.blocks[b] = labels.unique(b.Name, "bb")
		for _, op := range b.Ops {
			entered = entered || slices.Contains(op.Successors, r.Entry())
		}
	}
	// Where no value is defined around them, a module's symbols each start their names afresh.
	symbolsOnly := depth == 0 && len(p.values) == 0 && !slices.ContainsFunc(r.Blocks, definesValues)
	p.write("{\n")
	for i, b := range r.Blocks {
		if i > 0 || entered || len(b.Args) > 0 || len(b.Ops) == 0 || b.Name != "" && b.Name != "bb0" {
			p.blockHeader(b, depth)
		}
		for _, op := range b.Ops {
			if symbolsOnly {
				p.names = namer{}
			}
			p.operation(op, depth+1)
		}
	}
	p.indent(depth)
	p.write("}")
}

func definesValues(b *ir.Block) bool {
	return len(b.Args) > 0 || slices.ContainsFunc(b.Ops, func(op *ir.Op) bool { return len(op.Results) > 0 })
}

func (p *printer) blockHeader(b *ir.Block, depth int) {
	p.indent(depth)
	p.write("^", p.blocks[b])
	if len(b.Args) > 0 {
		writeList(p, "(", b.Args, ")", func(arg *ir.Value) {
			p.value(arg)
			p.write(": ", string(arg.Type))
			p.location(arg.RawLoc)
		})
	}
	p.write(":\n")
}

// namer makes names that MLIR accepts and that differ from each other.
type namer struct {
	used map[string]int // for each name, the last suffix tried on it
	next int
}

// unique returns a name like hint or, without one, prefix and a number.
func (n *namer) unique(hint, prefix string) string {
	if n.used == nil {
		n.used = map[string]int{}
	}
	base := strings.Map(func(c rune) rune {
		if c < 128 && isWord[c] {
			return c
		}
		return '_'
	}, hint)
	if base != "" && isDigit(base[0]) {
		base = "_" + base
	}
	name := base
	for _, taken := n.used[name]; taken || name == ""; _, taken = n.used[name] {
		if base == "" {
			name = prefix + strconv.Itoa(n.next)
			n.next++
		} else {
			n.used[base]++
			name = base + "_" + strconv.Itoa(n.used[base])
		}
	}
	n.used[name] = 0
	return name
}
