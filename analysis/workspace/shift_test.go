package workspace

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"omplens/outline/source"
)

// marked returns text without its brackets, and the range that they enclosed.
func marked(text string) (*source.File, source.Range) {
	file := source.NewFile("/f.c", strings.NewReplacer("«", "", "»", "").Replace(text))
	start := strings.Index(text, "«")
	if start < 0 {
		return file, source.Range{}
	}
	return file, file.Range(start, strings.Index(text, "»")-len("«"))
}

func TestShift(t *testing.T) {
	for name, c := range map[string]struct{ before, after string }{
		"line above":        {"a\nmap(«u»)\n", "a\nb\nmap(«u»)\n"},
		"same line":         {"map(«u», v)\n", "if(x) map(w, «u», v)\n"},
		"both sides":        {"a\nmap(«u»)\nb\n", "x\na\n  map(«u») y\nb\nz"},
		"word typed on":     {"map(«sum»)\n", "map(«sums»)\n"},
		"inside":            {"map(«u[0:n]»)\n", "map(«u[0:n + 1]»)\n"},
		"just after":        {"map(«u[0:n]»)\n", "map(«u[0:n]», v)\n"},
		"item removed":      {"map(a, «u», b)\n", "map(a, b)\n"},
		"line removed":      {"a\nmap(«u»)\nb\n", "a\nb\n"},
		"line rewritten":    {"a\nmap(«u»)\nb\n", "a\nunrelated\nb\n"},
		"line ends changed": {"a\r\nmap(«u»)\r\n", "a\nmap(«u»)\n"},
		"not UTF-8":         {"/* \xe9 */ map(«u»)\n", "/* é */ map(«u»)\n"},
		"empty range":       {"a\nb«»\n", "c\na\nb«»\n"},
	} {
		from, at := marked(c.before)
		to, want := marked(c.after)
		got, there := newShift(from, to).move(at)
		if there != want.Known() || there && got != want {
			t.Errorf("%s: got %v (%v), want %v", name, got, there, want)
		}
	}
}

// Whatever is done to the other lines, and around it on its own, a word is found again.
func TestShiftFollowsAWord(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var text []string
		for i := range rapid.IntRange(1, 40).Draw(t, "lines") {
			text = append(text, fmt.Sprintf("line%d(é, x);\n", i))
		}
		own := rapid.IntRange(0, len(text)-1).Draw(t, "own")
		text[own] = "map(to: «word», other)\n"
		from, at := marked(strings.Join(text, ""))

		typed := rapid.StringMatching(`[a-c😀{};]{0,8}`)
		text[own] = typed.Draw(t, "before") + " map(to: «word», other) " + typed.Draw(t, "after") + "\n"
		for range rapid.IntRange(0, 6).Draw(t, "edits") {
			i := rapid.IntRange(0, len(text)-1).Draw(t, "line")
			if rapid.Bool().Draw(t, "insert") || strings.Contains(text[i], "«") {
				text = slices.Insert(text, i, typed.Draw(t, "new")+"\n")
			} else {
				text = slices.Delete(text, i, i+1)
			}
		}
		to, want := marked(strings.Join(text, ""))
		if got, there := newShift(from, to).move(at); !there || got != want {
			t.Fatalf("got %v (%v), want %v in\n%s", got, there, want, to.Text)
		}
	})
}

func TestShiftStaysInsideTheFile(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`[ab (\n]{0,40}`)
		from, to := source.NewFile("/f.c", text.Draw(t, "from")), source.NewFile("/f.c", text.Draw(t, "to"))
		start := rapid.IntRange(0, len(from.Text)).Draw(t, "start")
		at := from.Range(start, rapid.IntRange(start, len(from.Text)).Draw(t, "end"))
		got, there := newShift(from, to).move(at)
		if back := to.Range(to.Offset(got.Line, got.Column), to.Offset(got.EndLine, got.EndColumn)); there && (back != got || got.Compare(got.End()) > 0) {
			t.Fatalf("%v moved to %v, which is not a range of the new text", at, got)
		}
	})
}
