package llvm

import (
	"fmt"
	"hash/fnv"
	"slices"
	"strings"
)

// linkages are the keywords that can start a definition. With none it is external.
var linkages = []string{
	"private", "internal", "available_externally", "linkonce", "weak", "common", "appending",
	"extern_weak", "linkonce_odr", "weak_odr", "external",
}

// mergeable returns a symbol's text in a form that several extracts of one module
// can each hold, and that a linker merges into one: otherwise they would clash over
// an external definition, and each would have its own copy of a static variable.
func (e *extraction) mergeable(s *Symbol) string {
	c := cursor{text: s.Text}
	switch {
	case s.Defined():
		c.word()
	case s.Function:
		return s.Text
	default:
		c.name()
		c.take('=')
	}
	head := s.Text[:c.at]
	switch {
	case e.renamed[s.Name] != "":
		c.word()
		return head + " weak_odr hidden" + s.Text[c.at:]
	case !slices.Contains(linkages, c.peekWord()):
		return head + " weak_odr " + s.Text[c.at:]
	}
	return s.Text
}

// renameStatics gives each kept static variable a name that no other source file's has.
func (e *extraction) renameStatics() {
	file := fnv.New32a()
	_, _ = file.Write([]byte(strings.Join(e.preamble, "\n"))) // a hash cannot fail
	for name := range e.kept {
		if s := e.symbols[name]; !s.Function && strings.Contains(s.Text, " = internal ") {
			if _, kind, _ := e.globalHead(s); kind == "global" {
				e.renamed[name] = fmt.Sprintf("%s_static_%x", name, file.Sum32())
			}
		}
	}
}

// rename applies the new names to a symbol's text.
func (e *extraction) rename(text string) string {
	var out strings.Builder
	copied := 0
	for c := (cursor{text: text}); len(e.renamed) > 0 && c.seek('@'); {
		start := c.at
		if name := e.renamed[c.name()]; name != "" {
			fmt.Fprintf(&out, "%s@%q", text[copied:start], name)
			copied = c.at
		}
	}
	return out.String() + text[copied:]
}
