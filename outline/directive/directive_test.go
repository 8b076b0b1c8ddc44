package directive_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/outline/directive"
	"omplens/outline/source"
)

func scan(text string, s directive.Syntax) (*source.File, []*directive.Directive) {
	f := source.NewFile("/src/a", text)
	return f, directive.Scan(f, s)
}

func cut(f *source.File, r source.Range) string {
	return f.Text[f.Offset(r.Line, r.Column):f.Offset(r.EndLine, r.EndColumn)]
}

// describe writes directives as "name | clause{modifiers}[items] | ...", an
// argument that is not a list in parentheses, and an unknown clause with a "?".
func describe(found []*directive.Directive) string {
	var lines []string
	for _, d := range found {
		line := d.Name
		if d.Argument != nil {
			line += describeArgument(*d.Argument)
		}
		for _, c := range d.Clauses {
			line += " | " + c.Name + describeArgument(c)
			if !c.Known {
				line += "?"
			}
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n")
}

func describeArgument(c directive.Clause) string {
	var text string
	for _, m := range c.Modifiers {
		text += "{" + m.Text + "}"
	}
	for _, it := range c.Items {
		text += "<" + it.Text + ">"
	}
	if len(c.Items) == 0 && c.Argument != "" {
		text += "(" + c.Argument + ")"
	}
	return text
}

func expect(t *testing.T, s directive.Syntax, cases [][2]string) {
	t.Helper()
	for _, c := range cases {
		if _, found := scan(c[0], s); describe(found) != c[1] {
			t.Errorf("%q:\n got %s\nwant %s", c[0], describe(found), c[1])
		}
	}
}

func TestFindsDirectivesInC(t *testing.T) {
	expect(t, directive.C, [][2]string{
		{"\ufeff#pragma omp target\r\n#pragma omp parallel\r#pragma omp barrier", "target\nparallel\nbarrier"},
		{" /* a\n b */ #\t/**/ pragma /**/omp/**/target // map(a)", "target"},
		{"#pra\\\ngma o\\ \r\nmp tar\\\nget ma\\\np(a)", "target | map<a>"},
		{"#pragma omp target /* a\n b */ nowait\nprivate(a)", "target | nowait"},
		{"#pragma omp target // a \\\n nowait", "target"},
		{"/*\n#pragma omp target\n*/ // \\\n#pragma omp teams\n", ""},
		{"/\\\n*\n#pragma omp target\n*\\\n/\n#pragma omp teams", "teams"},
		{"s = R\"x(\n)\"\n#pragma omp target\n)x\";\n#pragma omp teams", "teams"},
		{"s = \"/*\"; c = '\"'; n = 1'000; /*\n#pragma omp task\n*/\n#pragma omp teams", "teams"},
		{"#error don't\n#pragma omp teams", "teams"},
		{"x; #pragma omp target\n#pragma ompx target\n#pragma acc loop", ""},
		{"#define T \\\n _Pragma(\"omp target\") /*\n*/ _Pragma(\"omp task\")\n#pragma omp teams", "teams"},
		{`x; _Pragma ( L"omp error message(\"a)\\n\") /* c */" ) _Pragma("once") _Pragma(S(omp task))`, `error | message("a)\n")`},
		{`s = "_Pragma(\"omp task\")"; my_Pragma("omp task")`, ""},
		{"[[nodiscard, omp::directive(target,\n map(a[0:n]))]] a[b[0]] = directive(x);", "target | map<a[0:n]>"},
		{"[[omp::sequence(directive(target), omp::directive(teams))]] [[using omp: directive(task)]]", "target\nteams\ntask"},
		{"[[other::directive(target)]]", ""},
	})
}

func TestFindsDirectivesInFreeForm(t *testing.T) {
	expect(t, directive.FreeForm, [][2]string{
		{"\ufeff  !$OMP Target Map(TO: A) ! nowait\r\n!$omp endtarget", "target | map{to}<A>\nend target"},
		{"!$omp paralleldo simd\n!$omp targetenterdata map(a)", "parallel do simd\ntarget enter data | map<a>"},
		{"!$omp target & ! one\n\n ! two\n!$omp map(a, &\n!$omp & b&\n!$omp&c)", "target | map<a><bc>"},
		{"!$omp target&\n!$omp&map(a)nowaitprivate(b)", "target | map<a> | nowait | private<b>"},
		{"!$omp tar&\n!$omp get", "target"},
		{"!$omp target &\n!$omp &\n!$omp nowait", "target | nowait"},
		{"!$omp error message('a!b&\n!$omp&c') ! d", "error | message('a!bc')"},
		{"!$omp target &\nx = 1\n!$omp end target", "target\nend target"},
		{"x = 1 !$omp task\n! $omp task\n!!$omp task\n!$ompx task\n!$ x = 1\nc$omp task", ""},
		{"#define T \\\n!$omp target\n!$omp teams", "teams"},
		{"!$omp target DATA_MAPS MAP_ALL", "target | data_maps? | map_all?"},
		{"!$omp threadprivate(/c/, a)\n!$omp end critical (x)", "threadprivate</c/><a>\nend critical(x)"},
		{"!$omp do reduction(.AND.: ok) private(a)", "do | reduction{.and.}<ok> | private<a>"},
	})
}

func TestFindsDirectivesInFixedForm(t *testing.T) {
	expect(t, directive.FixedForm, [][2]string{
		{"c$omp target\n*$OMP0teams\n!$omp\ttask\nC$omp barrier", "target\nteams\ntask\nbarrier"},
		{"c$omp tar get\nc comment\n\n*$omp+map(a,\n      ! c\n!$omp1b) ! c\nc$omp task", "target | map<a><b>\ntask"},
		{"c$omp paralleldoprivate(i)nowait", "parallel do | private<i> | nowait"},
		{fmt.Sprintf("%-66snowaitSEQ00010", "c$omp target"), "target | nowait"},
		{"      !$omp target\n      c$omp task\nc$omp+teams", ""},
		{"c$omp target\nc$omp+CLAUSES", "target | clauses?"},
	})
}

func TestClauses(t *testing.T) {
	cases := [][2]string{
		{"target map(always close to: a, b), nowait", "target | map{always}{close}{to}<a><b> | nowait"},
		{"target map(always,mapper (m),tofrom:s)", "target | map{always}{mapper (m)}{tofrom}<s>"},
		{"target update to(iterator(i=0:n, j=0:m): v[i][0:j])", "target update | to{iterator(i=0:n, j=0:m)}<v[i][0:j]>"},
		{"target map(ns::x, ::y, a[0:n])", "target | map<ns::x><::y><a[0:n]>"},
		{"target map(to: ::y, T<a, b>::v, p->q)", "target | map{to}<::y><T<a, b>::v><p->q>"},
		{"target data if(target data: a ? b : c)", "target data | if{target data}(target data: a ? b : c)"},
		{"target if(a ? ')' : 1'0) num_teams(1:4)", "target | if(a ? ')' : 1'0) | num_teams(1:4)"},
		{"for simd reduction(task, +: x) linear(i, j: 2)", "for simd | reduction{task}{+}<x> | linear<i><j>"},
		{"target defaultmap(tofrom: scalar)", "target | defaultmap{tofrom}(tofrom: scalar)"},
		{"target MAP(to: a) teams_clauses", "target | map(to: a)? | teams_clauses?"},
		{"CONSTRUCT nowait", " | construct? | nowait"},
		{"declare target enter(f) link(g)", "declare target | enter<f> | link<g>"},
		{"declare_target(a, b)", "declare target<a><b>"},
		{"declare mapper(m: S s) map(s.v[:s.n])", "declare mapper(m: S s) | map<s.v[:s.n]>"},
		{"cancel parallel", "cancel | parallel"},
		{"ordered simd", "ordered | simd"},
		{"target map(to: a, b[0: ", "target | map{to}<a><b[0:>"},
	}
	for i := range cases {
		cases[i][0] = "#pragma omp " + cases[i][0]
	}
	expect(t, directive.C, cases)
}

func TestItems(t *testing.T) {
	for _, c := range [][4]string{
		{"x", "x", "x", ""},
		{"s -> v [0:n]", "s->v", "s", "[0:n:]"},
		{"a[x?1:2:n]", "a", "a", "[x?1:2:n:]"},
		{"a[x?1:2]", "a", "a", "[x?1:2]"},
		{"a[b[0:1]][:][0::2]", "a", "a", "[b[0:1]][::][0::2]"},
		{"a[ns::k:ns::n]", "a", "a", "[ns::k:ns::n:]"},
		{"a[i].v[1:]", "a[i].v", "a", "[1::]"},
		{"ns::T<int>::x", "ns::T<int>::x", "x", ""},
		{"(*p)[0:n]", "(*p)", "p", "[0:n:]"},
		{"((const int *) p)[:n]", "((const int*)p)", "p", "[:n:]"},
		{"static_cast<T *>(p)[:n]", "static_cast<T*>(p)", "p", "[:n:]"},
		{"this->v[:n]", "this->v", "this", "[:n:]"},
		{"!a(1:n,:) % b(2)", "a(1:n,:)%b", "a", "[2]"},
		{"!U(::2, f(i, j):)", "U", "U", "[::2][f(i, j)::]"},
	} {
		text, s := "#pragma omp target map(to: "+c[0]+")", directive.C
		if item, ok := strings.CutPrefix(c[0], "!"); ok {
			text, s = "!$omp target map(to: "+item+")", directive.FreeForm
		}
		_, found := scan(text, s)
		it := found[0].Clauses[0].Items[0]
		got := [4]string{c[0], it.Name, it.Base}
		for _, sub := range it.Subscripts {
			if got[3] += "[" + sub.Lower.Text; sub.Section {
				got[3] += ":" + sub.Extent.Text + ":" + sub.Stride.Text
			}
			got[3] += "]"
		}
		if got != c {
			t.Errorf("got %q, want %q", got, c)
		}
	}
}

func TestRanges(t *testing.T) {
	for _, c := range []struct {
		syntax                  directive.Syntax
		text, all, name, clause string
	}{
		{directive.C, "\ufeff # pragma omp target \\\r\n map(a) // c", "# pragma omp target \\\r\n map(a)", "# pragma omp target", "map(a)"},
		{directive.C, `; _Pragma("omp error message(\"é\")" ) ;`, `_Pragma("omp error message(\"é\")" )`, `_Pragma("omp error`, `message(\"é\")`},
		{directive.C, "[[omp::directive(task untied )]]", "omp::directive(task untied )", "omp::directive(task", "untied"},
		{directive.FreeForm, " !$omp target &\n !$omp nowait ! c\n", "!$omp target &\n !$omp nowait", "!$omp target", "nowait"},
		{directive.FixedForm, "\ufeffc$omp target no\nc$omp+wait \nc c", "c$omp target no\nc$omp+wait", "c$omp target", "no\nc$omp+wait"},
	} {
		f, found := scan(c.text, c.syntax)
		d := found[0]
		got := []string{cut(f, d.Range), cut(f, d.NameRange), cut(f, d.Clauses[0].Range)}
		if diff := cmp.Diff([]string{c.all, c.name, c.clause}, got); diff != "" {
			t.Errorf("%q:\n%s", c.text, diff)
		}
	}
}

func TestHas(t *testing.T) {
	for _, c := range []struct {
		name, construct string
		want            bool
	}{
		{"target teams distribute parallel for", "parallel", true},
		{"target", "target", true},
		{"target data", "target data", true},
		{"target data", "target", false},
		{"declare target", "target", false},
		{"end target teams", "teams", false},
		{"taskloop simd", "task", false},
	} {
		if got := (&directive.Directive{Name: c.name}).Has(c.construct); got != c.want {
			t.Errorf("%q has %q: got %t", c.name, c.construct, got)
		}
	}
}

func TestConditionalContinuation(t *testing.T) {
	_, found := scan("!$omp target &\n#if A\n!$omp map(a) &\n#endif\n!$omp nowait\n#if B\n!$omp teams\n#endif", directive.FreeForm)
	if describe(found) != "target | map<a> | nowait\nteams" || !found[0].Conditional || found[1].Conditional {
		t.Errorf("got %s, conditional %t and %t", describe(found), found[0].Conditional, found[1].Conditional)
	}
}
