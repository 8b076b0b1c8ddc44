package llvm

import (
	"fmt"
	"strings"
)

// FirstTag is the line number of the first call that [Module.TagCalls] tags. No
// source file is as long.
const FirstTag = 1 << 30

// TagCalls returns the module's text with a line number of its own on every call
// of callee, counted from FirstTag in the module's order. An optimiser's remark
// then names one call, even where a macro or a template put several at one place.
func (m *Module) TagCalls(callee string) string {
	var out, locations strings.Builder
	out.Grow(len(m.text))
	copied, calls := 0, 0
	for _, s := range m.order {
		if !s.Defined() || !s.Calls(callee) {
			continue
		}
		header, _, _ := strings.Cut(s.Text, "\n")
		scope, _ := attachment(header)
		at := s.offset
		for line := range strings.Lines(s.Text) {
			start := at
			at += len(line)
			if !strings.Contains(line, "@"+callee+"(") {
				continue
			}
			calls++
			id, reference := attachment(line)
			if id == noNode {
				continue
			}
			tag := len(m.nodes) + calls - 1
			fmt.Fprintf(&out, "%s!%d", m.text[copied:start+reference], tag)
			fmt.Fprintf(&locations, "!%d = !DILocation(line: %d, column: 1, scope: !%d)\n", tag, FirstTag+calls-1, scope)
			copied = start + reference + len(fmt.Sprintf("!%d", id))
		}
	}
	return out.String() + m.text[copied:] + "\n" + locations.String()
}

// Calls reports whether s calls a function whose name starts with prefix.
func (s *Symbol) Calls(prefix string) bool {
	_, body, _ := strings.Cut(s.Text, "\n")
	return strings.Contains(body, "@"+prefix)
}
