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

func (s *Symbol) atLinkage() cursor {
	c := cursor{text: s.Text}
	if s.Function {
		c.word()
	} else {
		c.name()
		c.take('=')
	}
	return c
}

// Linkage returns the symbol's linkage: "external" for a declaration, and "" for
// an ordinary definition.
func (s *Symbol) Linkage() string {
	c := s.atLinkage()
	switch word := c.word(); {
	case s.Function && !s.Defined():
		return "external"
	case slices.Contains(linkages, word):
		return word
	}
	return ""
}

// Local reports whether only the symbol's own module can name it.
func (s *Symbol) Local() bool { return s.Linkage() == "internal" || s.Linkage() == "private" }

// mergeable returns a symbol's text in a form that several extracts of one module
// can each hold, and that a linker merges into one: otherwise they would clash over
// an external definition, and each would have its own copy of a static variable.
func (e *extraction) mergeable(s *Symbol) string {
	c := s.atLinkage()
	head := s.Text[:c.at]
	switch {
	case e.renamed[s.Name] != "":
		c.word()
		return head + " weak_odr hidden" + s.Text[c.at:]
	case s.Linkage() == "":
		return head + " weak_odr" + s.Text[c.at:]
	}
	return s.Text
}

// renameStatics gives each kept static variable a name that no other source file's has.
func (e *extraction) renameStatics() {
	file := fnv.New32a()
	_, _ = file.Write([]byte(strings.Join(e.preamble, "\n"))) // a hash cannot fail
	for name := range e.kept {
		if s := e.symbols[name]; !s.Function && s.Linkage() == "internal" {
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
