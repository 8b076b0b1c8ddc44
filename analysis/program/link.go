package program

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"omplens/analysis/effect"
)

// linked is one program: the units that could be linked into it.
type linked struct {
	main    *function // nil for a library
	units   []*unit
	exports map[symbol][]*function
	globals map[string][]*global
	// offloading holds the functions from which a construct can be reached.
	offloading map[*function]bool
	callers    map[*function][]*function
}

// symbol is a name on one side.
type symbol struct {
	name   string
	device bool
}

type unit struct {
	*effect.Unit
	functions map[symbol]*function
	globals   map[string]*global
	host      []*function
	main      *function
}

type function struct {
	*effect.Function
	unit   *unit
	device bool
}

type global struct {
	*effect.Global
	unit *unit
}

// functionKey is the same for the copies of an inline function in several units.
type functionKey struct {
	name string
	at   string
	line int32
}

func (f *function) key() functionKey {
	return functionKey{f.Symbol, f.unit.Files[f.Pos.File], f.Pos.Line}
}

func newUnit(from *effect.Unit) *unit {
	u := &unit{Unit: from, functions: map[symbol]*function{}, globals: map[string]*global{}}
	for _, f := range from.Device {
		u.functions[symbol{f.Symbol, true}] = &function{f, u, true}
	}
	for _, f := range from.Host {
		host := &function{f, u, false}
		u.functions[symbol{f.Symbol, false}], u.host = host, append(u.host, host)
		// Flang makes a main that only calls the main program.
		if f.Code != nil && (f.Symbol == "_QQmain" || f.Symbol == "main" && u.main == nil) {
			u.main = host
		}
	}
	for _, g := range from.Globals {
		u.globals[g.Symbol] = &global{g, u}
	}
	return u
}

// link returns a program for each unit that has a main, or one library if none has.
func link(effects []*effect.Unit) []*linked {
	var mains, others []*unit
	for _, from := range slices.SortedFunc(slices.Values(effects), func(a, b *effect.Unit) int { return cmp.Compare(a.Path, b.Path) }) {
		if u := newUnit(from); u.main != nil {
			mains = append(mains, u)
		} else {
			others = append(others, u)
		}
	}
	library := newLinked(nil, others)
	programs := make([]*linked, 0, len(mains)+1)
	for _, u := range mains {
		programs = append(programs, newLinked(u.main, library.needed(u)))
	}
	return append(programs, library)
}

func newLinked(main *function, units []*unit) *linked {
	l := &linked{main: main, units: units, exports: map[symbol][]*function{}, globals: map[string][]*global{}}
	for _, u := range units {
		for name, f := range u.functions {
			if f.Code != nil && !f.Local {
				l.exports[name] = append(l.exports[name], f)
			}
		}
		for name, g := range u.globals {
			if !g.Local {
				l.globals[name] = append(l.globals[name], g)
			}
		}
	}
	return l
}

// needed returns a main unit and the library's units that a linker would take for it.
func (l *linked) needed(main *unit) []*unit {
	units, taken := []*unit{main}, map[*unit]bool{main: true}
	take := func(u *unit) {
		if !taken[u] {
			taken[u], units = true, append(units, u)
		}
	}
	for i := 0; i < len(units); i++ {
		u := units[i]
		for _, f := range slices.Concat(u.Host, u.Device) {
			if f.Code == nil && main.functions[symbol{name: f.Symbol}].code() == nil {
				if found := nearest(main, l.exports[symbol{name: f.Symbol}]); found != nil {
					take(found.unit)
				}
			}
		}
		for _, g := range u.Globals {
			for _, other := range l.globals[g.Symbol] {
				if g.Host != effect.Defined && other.Host == effect.Defined {
					take(other.unit)
				}
			}
		}
	}
	return units
}

func (f *function) code() *effect.Code {
	if f == nil {
		return nil
	}
	return f.Code
}

// nearest chooses among the definitions of one symbol. Copies of one function are
// all alike; of different ones, only that in the closest folder can be meant.
func nearest(from *unit, candidates []*function) *function {
	closeness := func(f *function) int {
		dir, steps := filepath.Dir(from.Path), 0
		for ; !strings.HasPrefix(f.unit.Path, dir+string(filepath.Separator)) && dir != filepath.Dir(dir); steps++ {
			dir = filepath.Dir(dir)
		}
		return 2*steps + min(1, len(filepath.Dir(f.unit.Path))-len(dir))
	}
	if len(candidates) == 0 {
		return nil
	}
	best := slices.MinFunc(candidates, func(a, b *function) int { return closeness(a) - closeness(b) })
	if slices.ContainsFunc(candidates, func(f *function) bool { return f.key() != best.key() && closeness(f) == closeness(best) }) {
		return nil
	}
	return best
}

// function returns what a name means in a unit: a definition if there is one,
// else the unit's declaration, else nil.
func (l *linked) function(from *unit, name symbol) *function {
	own := from.functions[name]
	if own.code() != nil {
		return own
	}
	return cmp.Or(nearest(from, l.exports[name]), own)
}

// global returns what a name means in a unit, or nil if it is no global's.
func (l *linked) global(from *unit, name string) *global {
	own := from.globals[name]
	if own == nil || own.Local {
		return own
	}
	all := l.globals[name]
	return all[max(slices.IndexFunc(all, func(g *global) bool { return g.Host == effect.Defined }), 0)]
}

// isDeclareTarget reports whether some unit compiles a global for the device.
func (l *linked) isDeclareTarget(g *global) bool {
	return g.Device != effect.Absent ||
		!g.Local && slices.ContainsFunc(l.globals[g.Symbol], func(other *global) bool { return other.Device != effect.Absent })
}
