package lsp_test

import (
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.lsp.dev/protocol"

	"omplens/lsp/lsptest"
)

const fortranScale = `subroutine scale(u, spare, n)
  integer :: n, i; real :: u(n), spare(n)
  !$omp target teams distribute parallel do map(tofrom: u)
  do i = 1, n
    u(i) = 2*u(i)
  end do
end subroutine
`

func TestFindingComesAndGoes(t *testing.T) {
	for name, text := range map[string]string{
		"scale.c":   clean,
		"scale.cpp": "template <class T> " + strings.ReplaceAll(clean, "double", "T") + "template void scale(float *, float *, int);\ntemplate void scale(int *, int *, int);\n",
		"scale.f90": fortranScale,
	} {
		t.Run(name, func(t *testing.T) {
			e := newEditor(t, map[string]string{name: text}).start("")
			e.open(name)
			e.first(name)

			at := protocol.Position{Line: 2, Character: uint32(len(strings.Split(text, "\n")[2]) - 1)}
			typed := &protocol.TextDocumentContentChangePartial{Range: protocol.Range{Start: at, End: at}, Text: ", spare[0:n]"}
			if text == fortranScale {
				typed.Text = ", spare"
			}
			e.must(e.Change(e.ctx, e.path(name), typed))
			d := e.first(name, "unused-map 3").Diagnostics[0]
			if source, _ := d.Source.Get(); source != "omplens" || d.Severity != protocol.DiagnosticSeverityWarning || d.Range.Start.Character != at.Character+2 {
				t.Errorf("got %+v", d)
			}
			e.contains(e.hover(name, 3, 10).Value, "kernel scale", "spare")

			e.replace(name, text)
			e.first(name)
			if entries, _ := os.ReadDir(e.dir); len(entries) != 1 || e.saved(name) != text {
				t.Errorf("the user's folder has changed: %v", entries)
			}
		})
	}
}

func TestHalfTypedTextKeepsFindings(t *testing.T) {
	e := newEditor(t, map[string]string{"a.c": faulty}).start(`"capabilities":{"textDocument":{"hover":{"contentFormat":["markdown"]}}}`)
	e.open("a.c")
	before := e.first("a.c", "unused-map 3").Diagnostics[0].Range

	e.replace("a.c", "int half = ;\n\n"+strings.Replace(faulty, "#pragma", "  #pragma", 1)+"// more\n")
	// The hover does not wait for the compile.
	if got := e.hover("a.c", 5, 12); got.Kind != protocol.MarkupKindMarkdown || !strings.HasPrefix(got.Value, "```text\nkernel scale:3") {
		t.Errorf("hover gave %+v", got)
	}
	after := e.first("a.c", "compile-error 1", "unused-map 5").Diagnostics[1].Range
	if after.Start.Character != before.Start.Character+2 || after.End.Character != before.End.Character+2 {
		t.Errorf("%v moved to %v", before, after)
	}
	if got := e.hover("a.c", 3, 2); got.Value != "" {
		t.Errorf("hover away from the directive gave %+v", got)
	}

	e.replace("a.c", "int half = ;\n"+clean)
	e.first("a.c", "compile-error 1")
	e.replace("a.c", "int whole = 1;\n"+faulty)
	e.first("a.c", "unused-map 4")

	e.must(e.CloseFile(e.ctx, e.path("a.c")))
	e.eventually("a.c")
}

const escaping = `void fill(int n, double *x) {
#pragma omp target teams distribute map(from: x[0:n * n])
  for (int r = 0; r < n; r++) { double edge[2] = {n, -n};
#pragma omp parallel for firstprivate(r, n, x)
    for (int i = 0; i < n; i++) x[r * n + i] = edge[i % 2];
  }
}
`

func TestOptimiserFindingsFollowWithoutFlicker(t *testing.T) {
	e := newEditor(t, map[string]string{"a.c": escaping}).start("")
	e.open("a.c")
	e.first("a.c")
	e.eventually("a.c", "globalization 3")

	e.replace("a.c", "\n"+escaping)
	e.first("a.c", "globalization 4")
	e.replace("a.c", "\n"+escaping+"int host_only;\n")
	e.first("a.c", "globalization 4")
	e.replace("a.c", strings.Replace(escaping, "edge[i % 2]", "i", 1))
	e.eventually("a.c")

	sets := lsptest.Publications(e.Received(), e.path("a.c"))
	for i := 1; i < len(sets); i++ {
		if reflect.DeepEqual(sets[i].PublishDiagnosticsParams, sets[i-1].PublishDiagnosticsParams) {
			t.Errorf("sent twice: %+v", sets[i])
		}
	}
}

func TestFastTyping(t *testing.T) {
	e := newEditor(t, map[string]string{"a.c": clean}).start(`"capabilities":{"window":{"workDoneProgress":true}}`)
	e.open("a.c")
	e.first("a.c")
	const item, keys = ", spare[0:n]", 300
	for i := range keys {
		e.replace("a.c", scale("u[0:n]"+item[:i%len(item)]))
	}
	e.replace("a.c", faulty)
	e.first("a.c", "unused-map 3")

	var versions []int32
	for _, p := range lsptest.Publications(e.Received(), e.path("a.c")) {
		version, _ := p.Version.Get()
		versions = append(versions, version)
	}
	if !slices.IsSorted(versions) || len(versions) > keys/10 {
		t.Errorf("published versions %v", versions)
	}
	count := func(messages []lsptest.Message, kind string) int {
		return len(slices.DeleteFunc(slices.Clone(messages), func(m lsptest.Message) bool {
			return m.Method != protocol.MethodProgress || !strings.Contains(string(m.Params), `"kind":"`+kind)
		}))
	}
	e.must(e.Await(e.ctx, func(messages []lsptest.Message) bool { return count(messages, "end") == count(messages, "begin") }))
	if n := count(e.Received(), "begin"); n < 1 || n > keys/10 {
		t.Errorf("progress began %d times", n)
	}
}

func TestEndlessTypingStillGetsFindings(t *testing.T) {
	e := newEditor(t, map[string]string{"a.c": clean}).start("")
	e.open("a.c")
	e.first("a.c")
	for text := faulty; len(lsptest.Publications(e.Received(), e.path("a.c"))) < 2; time.Sleep(5 * time.Millisecond) {
		text += " "
		e.replace("a.c", text)
	}
	e.contains(summary(lsptest.Publications(e.Received(), e.path("a.c"))[1]), "unused-map 3")
}

func TestPositionEncodings(t *testing.T) {
	const lead = "/* é😀 */ "
	// The finding is on the first line of a file that is not open, after a byte order mark.
	header := "\ufeff" + lead + "int broken = ;\r\n"
	main := strings.ReplaceAll(strings.Replace(faulty, "spare[0:n]", lead+"spare[0:n]", 1), "\n", "\r\n")
	column := strings.Index(strings.Split(faulty, "\n")[2], "spare")
	for encoding, units := range map[string]int{"utf-8": len(lead), "utf-16": 10} {
		t.Run(encoding, func(t *testing.T) {
			e := newEditor(t, map[string]string{"a.c": main, "h.h": header})
			e.start(`"capabilities":{"general":{"positionEncodings":["utf-32","` + encoding + `"]}}`)
			e.open("a.c")
			if got := e.first("a.c", "unused-map 3").Diagnostics[0].Range.Start.Character; int(got) != column+units {
				t.Errorf("in the buffer: got character %d, want %d", got, column+units)
			}
			e.replace("a.c", "#include \"h.h\"\r\n"+main)
			got := e.first("a.c", "compile-error 1", "unused-map 4").Diagnostics[0].RelatedInformation[0].Location.Range
			if want := units + len("int broken = "); int(got.Start.Character) != want || got != e.eventually("h.h", "compile-error 1").Diagnostics[0].Range {
				t.Errorf("on disk: got %v, want character %d", got, want)
			}
		})
	}
}

func TestFileWithoutOffloadingIsLeftAlone(t *testing.T) {
	const plain = "#include <not/installed.h>\n"
	e := newEditor(t, map[string]string{"plain.c": plain, "notes.txt": "text"}).start("")
	e.open("notes.txt")
	e.open("plain.c")
	e.first("plain.c")
	e.replace("plain.c", plain+clean)
	e.first("plain.c", "compile-error 1")
}

func TestNoCompiler(t *testing.T) {
	e := newEditor(t, map[string]string{"a.c": faulty, "a.f90": fortranScale})
	e.start(`"initializationOptions":{"flang":"` + filepath.Join(e.scratch, "no-flang") + `"}`)
	e.open("a.f90")
	e.open("a.c")
	e.contains(e.first("a.f90", "not-analysed 3").Diagnostics[0].Message, "flang was not found", "no-flang")
	e.first("a.c", "unused-map 3")
}

func TestSettings(t *testing.T) {
	text := "#if defined FROM_BUILD && defined FROM_USER\n" + faulty + "#endif\n#ifdef __AMDGCN__\n#warning\n#elif defined __NVPTX__\n#error\n#endif\n"
	e := newEditor(t, map[string]string{"a.c": text, "elsewhere/compile_flags.txt": "-DFROM_BUILD\n"})
	e.start(`"initializationOptions":{"arch":"gfx90a","buildDir":"elsewhere","flags":["-DFROM_USER"]}`)
	e.open("a.c")
	e.first("a.c", "unused-map 4")
}
