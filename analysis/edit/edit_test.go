package edit_test

import (
	"flag"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"omplens/analysis/edit"
	"omplens/outline/source"
)

func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // a default, which the command line overrides
	os.Exit(m.Run())
}

func open(name, text string) *edit.File { return edit.Open(source.NewFile(name, text)) }

// A layout is a way to write a directive.
type layout struct {
	name, start, comment string
	breaks               []string // without their line ends, which stand at the @
	width                int
}

var layouts = []layout{
	{"a.c", "  #pragma omp target", " // keep", []string{` \@    `, " /* keep */ "}, 0},
	{"a.f90", "  !$omp target", " ! keep", []string{" &@  !$omp& ", " & ! keep@  !$omp "}, 132},
	{"a.f", "C$OMP TARGET", "", []string{"@C$OMP& ", "@C keep@C$OMP+ "}, 72},
}

// write returns a file with one directive, and the map type of each of its items.
func (l layout) write(t *rapid.T) (string, map[string]string) {
	text, types := "before \xe9@"+l.start, map[string]string{}
	add := func(piece string) {
		column := len(text) - strings.LastIndex(text, "@") - 1
		if l.width > 0 && column+len(piece) > l.width-len(" & ! keep") || rapid.IntRange(0, 3).Draw(t, "break") == 0 {
			text += rapid.SampledFrom(l.breaks).Draw(t, "how")
		}
		text += piece
	}
	for range rapid.IntRange(1, 3).Draw(t, "clauses") {
		mapType := rapid.SampledFrom([]string{"", "to", "from", "alloc"}).Draw(t, "type")
		add(" map(" + strings.TrimPrefix(mapType+": ", ": "))
		for n := rapid.IntRange(1, 3).Draw(t, "items"); n > 0; n-- {
			name := strings.Repeat("v", rapid.IntRange(1, 30).Draw(t, "length")) + string(rune('a'+len(types)))
			types[name] = mapType
			add(name + map[bool]string{true: ")", false: ","}[n == 1])
		}
	}
	return strings.ReplaceAll(text+l.comment+"@after@", "@", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")), types
}

func TestClauseEditsKeepEverythingElse(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		l := rapid.SampledFrom(layouts).Draw(t, "layout")
		text, want := l.write(t)
		f := open(l.name, text)
		items := edit.Items(f.Directives[0])
		it := items[rapid.IntRange(0, len(items)-1).Draw(t, "item")]
		added := strings.Repeat("w", rapid.IntRange(1, 50).Draw(t, "added"))
		var edits []edit.Edit
		switch rapid.IntRange(0, 3).Draw(t, "change") {
		case 0:
			edits, want[added] = f.AddClause(it.Directive, "map(to: "+added+")"), "to"
		case 1:
			edits, want[added] = f.AddItem(it, added), want[it.Name]
		case 2:
			edits, want[it.Name] = f.Retype(it, "tofrom"), "tofrom"
		default:
			edits = f.RemoveItem(it)
			delete(want, it.Name)
		}
		if edits == nil {
			t.Skip("a comment stands in the way")
		}
		after := open(l.name, edit.Apply(f.File, edits))
		got := map[string]string{}
		for _, it := range edit.Items(after.Directives[0]) {
			got[it.Name] = it.MapType()
		}
		if diff := cmp.Diff(want, got); diff != "" || len(after.Directives) != 1 {
			t.Fatalf("%s\nbecame\n%s\n%s", text, after.Text, diff)
		}
		crlf := strings.Contains(text, "\r")
		switch d := f.Directives[0].Range; {
		case slices.ContainsFunc(edits, func(e edit.Edit) bool { return e.Range.Line < d.Line || e.Range.EndLine > d.EndLine }),
			strings.Count(after.Text, "keep") != strings.Count(text, "keep"),
			after.Line(after.Lines()-1) != "after",
			crlf && strings.Count(after.Text, "\r\n") != strings.Count(after.Text, "\n"):
			t.Fatalf("%q\nbecame\n%q", text, after.Text)
		}
		for n := range after.Lines() {
			if code, _, _ := strings.Cut(after.Line(n), "! keep"); l.width > 0 && len(strings.TrimRight(code, " ")) > l.width {
				t.Fatalf("line %d is too long in\n%s", n, after.Text)
			}
		}
	})
}

func TestInsertion(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a.c", "void f() {\n  if (c)\n    HERE = 1;\n  else g();\n}\n",
			"void f() {\n  if (c)\n  {\n    #pragma omp taskwait\n    HERE = 1;\n    #pragma omp barrier\n  }\n  else g();\n}\n"},
		{"a.c", "void f() {\n  g(); HERE(); // why\n}\n",
			"void f() {\n  g();\n  #pragma omp taskwait\n  HERE(); // why\n  #pragma omp barrier\n}\n"},
		{"a.cpp", "void f() {\r\n#pragma omp for\r\n  for (HERE;;) { g([&] { h(\"}\"); }); }\r\n}\r\n",
			"void f() {\r\n#pragma omp taskwait\r\n#pragma omp for\r\n  for (HERE;;) { g([&] { h(\"}\"); }); }\r\n#pragma omp barrier\r\n}\r\n"},
		{"a.f90", "program p\n  !$OMP TARGET SIMD\n  do HERE = 1, &\n    n\n    if (c) then\n    end if\n  end do\n  !$OMP END TARGET SIMD\nend\n",
			"program p\n  !$OMP TASKWAIT\n  !$OMP TARGET SIMD\n  do HERE = 1, &\n    n\n    if (c) then\n    end if\n  end do\n  !$OMP END TARGET SIMD\n  !$OMP BARRIER\nend\n"},
		{"a.f", "      DO 10 HERE = 1, N\n      DO 10 J = 1, N\n   10 A(J) =\n     & 1\n      END\n",
			"!$omp taskwait\n      DO 10 HERE = 1, N\n      DO 10 J = 1, N\n   10 A(J) =\n     & 1\n!$omp barrier\n      END\n"},
	} {
		f := open(c.name, c.text)
		s := f.Statement(f.Pos(strings.Index(c.text, "HERE")))
		if diff := cmp.Diff(c.want, edit.Apply(f.File, f.Around(s, s, []string{"taskwait"}, []string{"barrier"}))); diff != "" {
			t.Errorf("%s (-want +got):\n%s", c.name, diff)
		}
	}
}

func TestAnyTextParses(t *testing.T) {
	words := []string{"{", "}", "(", ")", ";", ":", "if", "else", "do", "for", "case", "x", "\n", "\n#pragma omp target\n", "\n!$omp do\n", "\n!$omp end do\n", "end", "&", "10"}
	rapid.Check(t, func(t *rapid.T) {
		f := open(rapid.SampledFrom(layouts).Draw(t, "layout").name, strings.Join(rapid.SliceOf(rapid.SampledFrom(words)).Draw(t, "words"), " "))
		for i := range f.Text {
			if s := f.Statement(f.Pos(i)); s != nil && (f.Source(s) == "" || !f.Root().Holds(s)) {
				t.Fatalf("a bad statement at %d", i)
			}
		}
	})
}
