package flang

import (
	"fmt"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func describe(statements []statement) string {
	var words []string
	for _, s := range statements {
		if s.kind != directive {
			words = append(words, fmt.Sprintf("%d%s%s%s", s.line, []string{"=", ">", "+"}[s.kind], s.name, map[bool]string{true: "?"}[s.conditional]))
		}
	}
	return strings.Join(words, " ")
}

func TestScan(t *testing.T) {
	for _, c := range []struct {
		width      int
		text, want string
	}{
		{0, "\uFEFFMODULE Grid ! c\r\n  Use::a; use b, only: x\r\n use, non_intrinsic :: c\r\n", "1=grid 2>a 2>b 3>c"},
		{0, "use, intrinsic :: iso_c_binding\nuser = 1\nuse(1) = 2\n! use a\nprint *, 'x; use b' ! ; use c\n", ""},
		{0, "module procedure p\nmodule subroutine s\nmodule pure subroutine s\nmodule function f(x)\nend module m\nmodule procedures\n", "6=procedures"},
		{0, "use & ! c\n\n ! d\n  a\nus&\n &e b\nx = 'a&\n&; use c'\n10 use d\n", "1>a 5>b 9>d"},
		{0, "submodule (a) b\nsubmodule(a : b) c\n", "1=a-b 1>a 2=a-c 2>a-b"},
		{0, "!$ use a\n!$omp use b\n#ifdef X\nuse c\n#endif\n#define Y \\\nuse d\n include 'e.inc'\n#include \"f.h\"\ninclude_me = 'g'\n", "1>a 4>c? 8+e.inc 9+f.h"},
		{72, "C use a\n      MOD ULE M\n      USE\n*\n     1  B\nc$    use c\nc$omp use x\n\tuse\n\t1 d\n      use e" + strings.Repeat(" ", 61) + "SEQ1\n", "2=m 3>b 6>c 8>d 10>e"},
		{72, "      use\n     # a\n      include 'b.inc'\n     0use c\n", "1>a 3+b.inc 4>c"},
	} {
		if got := describe(scan(c.text, c.width)); got != c.want {
			t.Errorf("%q\n got %s\nwant %s", c.text, got, c.want)
		}
	}
}

func TestScanIgnoresLayout(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		fixed := rapid.Bool().Draw(t, "fixed")
		width, start, split := 0, "", "& ! c\n\n  &"
		if fixed {
			width, start, split = 72, "      ", "\nC c\n     +"
		}
		var b strings.Builder
		for _, statement := range []string{"module m", "use a, only: b", "x = 'use c'", "submodule (d:e) f"} {
			b.WriteString(start)
			for _, r := range statement {
				if rapid.Bool().Draw(t, "upper") {
					r = []rune(strings.ToUpper(string(r)))[0]
				}
				if b.WriteRune(r); statement[0] != 'x' && rapid.IntRange(0, 5).Draw(t, "split") == 5 {
					b.WriteString(split)
				}
			}
			b.WriteString("\n")
		}
		var got []string
		for _, s := range scan(strings.ReplaceAll(b.String(), "\n", rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "end")), width) {
			got = append(got, s.name)
		}
		if strings.Join(got, " ") != "m a d-f d-e" {
			t.Fatalf("%q gave %q", b.String(), got)
		}
	})
}

func TestScanTakesAnyText(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`([ \t\n!$&#;'"\\cC*1]|use|include|module a)*`).Draw(t, "text")
		for _, s := range scan(text, rapid.SampledFrom([]int{0, 3, 72}).Draw(t, "width")) {
			if s.line < 1 || s.line > strings.Count(text, "\n")+1 {
				t.Fatalf("%+v lies outside %q", s, text)
			}
		}
	})
}
