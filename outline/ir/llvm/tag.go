package llvm

import (
	"fmt"
	"strconv"
	"strings"
)

// firstTag is a line number that no source file reaches.
const firstTag = 1 << 30

// Call names one call by its function and its result.
type Call struct{ Function, Result string }

// TagCalls returns the module's text with a line number of its own on every call
// of callee, and the call that has each. An optimiser's remark then names one
// call, even where a macro or a template put several at one place.
func (m *Module) TagCalls(callee string) (string, map[int]Call) {
	var out, locations strings.Builder
	out.Grow(len(m.text))
	calls := map[int]Call{}
	copied := 0
	for _, s := range m.order {
		if !s.Calls(callee) {
			continue
		}
		header, _, _ := strings.Cut(s.Text, "\n")
		scope, _ := attachment(header)
		end := s.offset
		for line := range strings.Lines(s.Text) {
			end += len(line)
			id, reference := attachment(line)
			if id == noNode || !strings.Contains(line, "@"+callee+"(") {
				continue
			}
			reference += end - len(line)
			location, tag := len(m.nodes)+len(calls), firstTag+len(calls)
			fmt.Fprintf(&out, "%s!%d", m.text[copied:reference], location)
			fmt.Fprintf(&locations, "!%d = !DILocation(line: %d, column: 1, scope: !%d)\n", location, tag, scope)
			copied = reference + len("!"+strconv.Itoa(id))
			c := cursor{text: line}
			c.peek()
			calls[tag] = Call{Function: s.Name, Result: c.name()}
		}
	}
	return out.String() + m.text[copied:] + "\n" + locations.String(), calls
}

// Calls reports whether s is a function that names a symbol starting with prefix.
func (s *Symbol) Calls(prefix string) bool {
	_, body, _ := strings.Cut(s.Text, "\n")
	return strings.Contains(body, "@"+prefix)
}
