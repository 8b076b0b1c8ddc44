package oracle

import (
	"fmt"
	"strings"
)

const result = prefixMark + "sum"

type printer struct {
	strings.Builder
	element       string
	indent, loops int
}

func (p *printer) line(format string, args ...any) {
	p.WriteString(strings.Repeat("  ", p.indent) + fmt.Sprintf(format, args...) + "\n")
}

func (p *printer) nested(statements ...statement) {
	p.indent++
	for _, s := range statements {
		s.print(p)
	}
	p.indent--
}

func (p *printer) counter() string { return fmt.Sprint("t", p.loops) }

func (u *unit) text() string {
	p := &printer{element: u.element}
	u.printGlobals(p)
	for _, h := range u.helpers {
		var parameters string
		for _, v := range h.parameters {
			pointee := u.element
			if v.isRecord() {
				pointee = "struct @vector"
			}
			parameters += fmt.Sprintf("%s *%s, ", pointee, v.name)
		}
		p.line("static void %s(%sint n) {", h.name, parameters)
		p.nested(h.body...)
		p.line("}")
	}
	u.printMain(p)
	return p.String()
}

func (u *unit) printGlobals(p *printer) {
	p.line("static double %s;", result)
	for _, f := range u.flags {
		p.line("static int %s = %d;", f.name, map[bool]int{true: 1}[f.initial])
	}
	for _, v := range u.variables {
		if v.isGlobal() {
			p.line("%s %s[%d];", u.element, v.name, u.length)
		}
		switch v.storage {
		case declareTarget:
			p.line("#pragma omp declare target(%s)", v.name)
		case record:
			p.line("struct @vector { int n; %s *p; };", u.element)
		}
	}
}

func (u *unit) printMain(p *printer) {
	p.line("int @main(void) {")
	p.line("  int n = %d;", u.length)
	allocation := fmt.Sprintf("malloc(n * sizeof(%s))", u.element)
	for _, v := range u.variables {
		switch v.storage {
		case stack:
			p.line("  %s %s[%d];", u.element, v.name, u.length)
		case pointer:
			p.line("  %s *%s = %s;", u.element, v.name, allocation)
		case record:
			p.line("  struct @vector %s = {n, %s};", v.name, allocation)
		}
	}
	p.nested(u.main...)
	for _, v := range u.variables {
		if v.storage == pointer || v.storage == member {
			p.line("  free(%s);", v.name)
		}
	}
	p.line(`  printf("%%.17g\n", %s);`, result)
	p.line("  return 0;")
	p.line("}")
}

// index spells an index, with n as the length.
func (p *printer) index(x index, n string) string {
	var text string
	term := func(factor int, name string) {
		sign := " + "
		if factor < 0 {
			sign, factor = " - ", -factor
		}
		switch {
		case factor == 0:
		case name == "":
			text += fmt.Sprint(sign, factor)
		case factor == 1:
			text += sign + name
		default:
			text += fmt.Sprintf("%s%d * %s", sign, factor, name)
		}
	}
	term(x.n, n)
	term(x.half, n+" / 2")
	term(x.step, p.counter())
	term(x.one, "")
	return strings.TrimPrefix("0"+text, "0 + ")
}

func (p *printer) condition(c condition) string {
	text := "(" + p.counter() + " % 2)"
	if c.flag != nil {
		text = c.flag.name
	}
	if c.negated {
		return "!" + text
	}
	return text
}

func (p *printer) section(s section) string {
	switch {
	case s.storage == recordPointer:
		return s.name + "[0:1]"
	case s.storage == record || s.bare:
		return s.name
	}
	return fmt.Sprintf("%s[%s:%s]", s.name, p.index(s.lo, "n"), p.index(s.hi.minus(s.lo), "n"))
}

func (p *printer) clause(c construct, it item) string {
	var modifiers string
	if c == update {
		if it.present {
			modifiers = "present: "
		}
		return fmt.Sprintf("%s(%s%s)", it.mapType, modifiers, p.section(it.section))
	}
	if it.always {
		modifiers += "always, "
	}
	if it.present {
		modifiers += "present, "
	}
	return fmt.Sprintf("map(%s%s: %s)", modifiers, it.mapType, p.section(it.section))
}

func (d directive) print(p *printer) {
	words := []string{string(d.construct) + d.parallel}
	for _, it := range d.items {
		words = append(words, p.clause(d.construct, it))
	}
	switch {
	case d.kernel.counts && d.parallel != "":
		words = append(words, "reduction(+: "+result+")")
	case d.kernel.counts:
		words = append(words, "map(tofrom: "+result+")")
	}
	if d.when != nil {
		words = append(words, "if("+p.condition(*d.when)+")")
	}
	p.line("#pragma omp %s", strings.Join(words, " "))
	switch d.construct {
	case target:
		d.kernel.printLoop(p)
	case targetData:
		p.line("{")
		p.nested(*d.body...)
		p.line("}")
	}
}

func (a access) n() string {
	if a.bound != nil {
		return a.bound.length
	}
	return "n"
}

func (a access) print(p *printer) {
	if a.hi.minus(a.lo) != (index{one: 1}) {
		a.printLoop(p)
		return
	}
	p.line("%s", a.body(func(offset int) string { return p.index(a.lo.plus(offset), a.n()) }))
}

func (a access) printLoop(p *printer) {
	lo, hi := p.index(a.lo, a.n()), p.index(a.hi, a.n())
	header := fmt.Sprintf("int i = %s; i < %s; i += %d", lo, hi, a.stride)
	if a.backward {
		header = fmt.Sprintf("int i = %s; i >= %s; i -= %d", p.index(a.hi.plus(-1), a.n()), lo, a.stride)
	}
	header = strings.NewReplacer(" += 1", "++", " -= 1", "--").Replace(header)
	p.line("for (%s) %s", header, a.body(func(offset int) string { return p.index(index{one: offset, n: 1}, "i") }))
}

func (a access) body(subscript func(offset int) string) string {
	var terms []string
	for _, o := range a.operands {
		terms = append(terms, fmt.Sprintf("%s[%s]", o.name, subscript(o.offset)))
	}
	if a.constant != 0 {
		terms = append(terms, fmt.Sprint(a.constant))
	}
	value := strings.Join(terms, " + ")
	if a.written != nil {
		operator := "="
		if a.adds {
			operator = "+="
		}
		value = fmt.Sprintf("%s[%s] %s %s", a.written.name, subscript(0), operator, value)
	}
	if a.counts {
		value = result + " += " + value
	}
	return value + ";"
}

func (l loop) print(p *printer) {
	p.loops++
	p.line("for (int %s = 0; %[1]s < %d; %[1]s++) {", p.counter(), l.count)
	p.nested(*l.body...)
	p.line("}")
	p.loops--
}

func (b branch) print(p *printer) {
	p.line("if (%s) {", p.condition(b.condition))
	p.nested(*b.then...)
	if len(*b.otherwise) > 0 {
		p.line("} else {")
		p.nested(*b.otherwise...)
	}
	p.line("}")
}

func (c call) print(p *printer) {
	var arguments string
	for _, a := range c.arguments {
		switch {
		case a.storage == record:
			arguments += "&" + a.name + ", "
		case a.offset == index{}:
			arguments += a.name + ", "
		default:
			arguments += a.name + " + " + p.index(a.offset, "n") + ", "
		}
	}
	p.line("%s(%s%s);", c.name, arguments, p.index(c.length, "n"))
}

func (s swap) print(p *printer) {
	p.line("{ %s *old = %s; %[2]s = %s; %[3]s = old; }", p.element, s.a.name, s.b.name)
}

func (t toggle) print(p *printer) { p.line("%s = !%[1]s;", t.name) }
