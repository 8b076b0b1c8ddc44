package llvm

import (
	"slices"
	"strconv"
	"strings"
)

// References returns the symbols that s names, in order, with repeats.
func (s *Symbol) References() []string {
	var names []string
	c := cursor{text: s.Text}
	for c.seek('@') {
		if name := c.name(); name != s.Name {
			names = append(names, name)
		}
	}
	return names
}

// Closure returns the roots and every symbol that they reach.
func (m *Module) Closure(roots ...string) map[string]bool {
	reached := map[string]bool{}
	for work := slices.Clone(roots); len(work) > 0; {
		name := work[len(work)-1]
		work = work[:len(work)-1]
		if s := m.symbols[name]; s != nil && !reached[name] {
			reached[name] = true
			work = append(work, s.References()...)
		}
	}
	return reached
}

// extraction is the text of a smaller module, and what that text refers to.
type extraction struct {
	*Module
	kept                   map[string]bool
	types, comdats, groups map[string]bool
	nodes                  map[int]bool
	renamed                map[string]string
}

// Extract prints a module that holds only the kept symbols, which must be a
// [Module.Closure], and the types, attributes and metadata that they need. The
// module's own lists, such as llvm.used, lose the elements that are not kept.
// Several extracts of one module can be linked together.
func (m *Module) Extract(kept map[string]bool) string {
	e := &extraction{
		Module: m, kept: kept,
		types: map[string]bool{}, comdats: map[string]bool{}, groups: map[string]bool{}, nodes: map[int]bool{},
		renamed: map[string]string{},
	}
	e.renameStatics()
	var globals, functions, named []string
	for _, s := range m.order {
		switch {
		case kept[s.Name] && s.Function:
			functions = append(functions, e.need(withoutUseLists(e.mergeable(s)), s.Name))
		case kept[s.Name]:
			globals = append(globals, e.need(e.mergeable(s), s.Name))
		case !s.Function && strings.HasPrefix(s.Name, "llvm."):
			if list := e.filterList(s); list != "" {
				globals = append(globals, e.need(list, s.Name))
			}
		}
	}
	for _, name := range m.named.names {
		// The table of regions describes the whole file to its device compile, which is over.
		if list := e.filterNamed(name); list != "" && name != "omp_offload.info" {
			named = append(named, e.need(list, ""))
		}
	}
	var nodes []string
	for id, text := range m.nodes {
		if e.nodes[id] {
			nodes = append(nodes, "!"+strconv.Itoa(id)+" = "+text)
		}
	}
	sections := [][]string{
		m.preamble, m.types.only(e.types), m.comdats.only(e.comdats), globals,
		{strings.Join(functions, "\n\n")}, m.groups.only(e.groups), named, nodes,
	}
	var out strings.Builder
	for _, lines := range sections {
		if len(lines) > 0 {
			out.WriteString(strings.Join(lines, "\n") + "\n\n")
		}
	}
	return strings.TrimSuffix(out.String(), "\n")
}

func (d *definitions) only(wanted map[string]bool) []string {
	var lines []string
	for _, name := range d.names {
		if wanted[name] {
			lines = append(lines, d.lines[name])
		}
	}
	return lines
}

// withoutUseLists drops the orders of uses, which count uses in other functions too.
func withoutUseLists(function string) string {
	if before, _, found := strings.Cut(function, "\n\n; uselistorder directives\n"); found {
		return before + "\n}"
	}
	return function
}

// need notes everything other than symbols that text refers to, and returns
// text as it is to be printed.
func (e *extraction) need(text, symbol string) string {
	e.comdats[symbol] = true // a bare "comdat" has the symbol's own name
	for work := []string{text}; len(work) > 0; {
		c := cursor{text: work[len(work)-1]}
		work = work[:len(work)-1]
		for sigil := c.seekAny("%$#!@"); sigil != 0; sigil = c.seekAny("%$#!@") {
			name := c.name()
			switch id, err := strconv.Atoi(name); {
			case sigil == '%' && !e.types[name]:
				e.types[name] = true
				work = append(work, e.Module.types.lines[name])
			case sigil == '$':
				e.comdats[name] = true
			case sigil == '#':
				e.groups[name] = true
			case sigil == '!' && err == nil && 0 <= id && id < len(e.Module.nodes) && !e.nodes[id]:
				e.nodes[id] = true
				work = append(work, e.Module.nodes[id])
			}
		}
	}
	return e.rename(text)
}

// keeps reports whether every symbol that text names is kept.
func (e *extraction) keeps(text string) bool {
	return !slices.ContainsFunc((&Symbol{Text: text}).References(), func(name string) bool { return !e.kept[name] })
}

// filterList returns an appending array with only its kept elements, or "" if none is.
func (e *extraction) filterList(s *Symbol) string {
	c := cursor{text: s.Text}
	c.seek('[')
	head := c.text[:c.at]
	c.take('[')
	c.number()
	elementType := c.at
	c.at = len(head)
	c.skip()
	tail := c.text[min(elementType, c.at):c.at]
	var elements []string
	c.take('[')
	c.list(']', func() {
		start := c.at
		for !c.done() && c.peek() != ',' && c.peek() != ']' {
			c.skip()
		}
		if element := strings.TrimSpace(c.text[start:c.at]); e.keeps(element) {
			elements = append(elements, element)
		}
	})
	if len(elements) == 0 {
		return ""
	}
	return head + "[" + strconv.Itoa(len(elements)) + tail + " [" + strings.Join(elements, ", ") + "]" + c.text[c.at:]
}

// filterNamed returns named metadata without the nodes that are about other symbols.
func (e *extraction) filterNamed(name string) string {
	c := cursor{text: e.named.lines[name]}
	c.seek('{')
	head := c.text[:c.at]
	var elements []string
	c.take('{')
	c.list('}', func() {
		if id := c.nodeID(); id != noNode && e.keeps(string(e.node(id))) {
			elements = append(elements, "!"+strconv.Itoa(id))
		}
	})
	if len(elements) == 0 {
		return ""
	}
	return head + "{" + strings.Join(elements, ", ") + "}"
}
