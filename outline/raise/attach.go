package raise

import (
	"slices"
	"strings"

	"omplens/outline/directive"
	"omplens/outline/ir"
)

// Attach joins a raised Target, EnterData, ExitData or Update to its directive.
// The operation gets the directive's name as its "directive" attribute, and each
// item gets its clause, range, spelling and reduction.
//
// Before the call, Item.Implicit is the compiler's word, which clang also gives
// to explicit firstprivate scalars. Afterwards it is true only where the
// directive confirms it. Attach changes the items, so it comes before any clone.
func (u *Unit) Attach(op *ir.Op) {
	var items []*ir.Item
	for _, m := range op.Operands {
		items = append(items, m.Def.Item())
	}
	written := u.directives.inSource(op)
	meant := written
	if written == nil || u.hidesMacro(written, items) {
		meant = u.directives.afterMacros(op)
	}
	if meant == nil {
		for _, it := range items {
			it.Implicit = it.Implicit && it.Capture != ir.ByCopy
		}
		return
	}
	op.Set("directive", ir.String(meant.Name))
	if slices.ContainsFunc(meant.Clauses, mayWait) {
		op.Attributes = slices.DeleteFunc(op.Attributes, func(a ir.Named) bool { return a.Name == "nowait" })
	}
	u.match(meant, items, func(it *ir.Item, c *directive.Clause, _ directive.Item) {
		if it.Clause == "" || c.Name == "map" {
			it.Clause, it.Implicit = c.Name, false
		}
		if c.Name == "reduction" && len(c.Modifiers) > 0 {
			it.Reduction = c.Modifiers[len(c.Modifiers)-1].Text
		}
	})
	if written != nil {
		u.match(written, items, func(it *ir.Item, c *directive.Clause, listed directive.Item) {
			if it.Clause == c.Name {
				it.Range, it.Spelling = listed.Range, listed.Text
			}
		})
	}
	if name := privatisingDefault(meant); name != "" {
		for _, it := range items {
			if it.Implicit && it.Capture == ir.ByCopy {
				it.Clause, it.Implicit = name, false
			}
		}
	}
}

// capturing lists the clauses that decide how an item reaches the device. On a
// combined construct, a reduction, lastprivate or linear clause implies a map.
var capturing = []string{
	"map", "to", "from", "firstprivate", "private", "is_device_ptr", "has_device_addr",
	"use_device_ptr", "use_device_addr", "reduction", "in_reduction", "lastprivate", "linear",
}

// match pairs each clause's list items with the construct's items. Those that
// differ only in their subscripts pair up by spelling, or else in order.
func (u *Unit) match(d *directive.Directive, items []*ir.Item, pair func(*ir.Item, *directive.Clause, directive.Item)) {
	byName := map[string][]*ir.Item{}
	for _, it := range items {
		if name := u.designator(it.Spelling); !it.Hidden {
			byName[name] = append(byName[name], it)
		}
	}
	type use struct {
		item   *ir.Item
		clause string
	}
	taken := map[use]bool{}
	for i := range d.Clauses {
		c := &d.Clauses[i]
		if !slices.Contains(capturing, c.Name) {
			continue
		}
		for _, listed := range c.Items {
			var best *ir.Item
			for _, it := range byName[u.designator(listed.Text)] {
				if taken[use{it, c.Name}] {
					continue
				}
				if best == nil || u.likeness(it, listed) > u.likeness(best, listed) {
					best = it
				}
			}
			if best != nil {
				taken[use{best, c.Name}] = true
				pair(best, c, listed)
			}
		}
	}
}

// likeness ranks the candidates for a list item: the same text first, then one
// that has subscripts if the list item has.
func (u *Unit) likeness(it *ir.Item, listed directive.Item) int {
	a, b := u.squeeze(it.Spelling), u.squeeze(listed.Text)
	switch {
	case a == b:
		return 2
	case a[len(a)-1] == b[len(b)-1]:
		return 1
	}
	return 0
}

// squeeze removes what a compiler and a user may spell differently.
func (u *Unit) squeeze(text string) string {
	if u.Fortran() {
		text = strings.ToLower(text)
	}
	return strings.ReplaceAll(strings.Join(strings.Fields(text), ""), "this->", "")
}

// designator reduces a list item to its names, such as "s.v" for (*s).v[0:n].
func (u *Unit) designator(text string) string {
	return strings.Join(ir.ParseDesignator(u.squeeze(text), u.Fortran()).Names(), ".")
}

// hidesMacro reports whether d has a clause, or a captured item, that the
// compiler's output knows nothing of.
func (u *Unit) hidesMacro(d *directive.Directive, items []*ir.Item) bool {
	names := map[string]bool{}
	for _, it := range items {
		names[u.designator(it.Spelling)] = true
	}
	unexplained := slices.ContainsFunc(items, func(it *ir.Item) bool { return !it.Hidden && it.Capture == ir.ByCopy })
	return slices.ContainsFunc(d.Clauses, func(c directive.Clause) bool {
		return !c.Known || (c.Name == "map" || c.Name == "firstprivate" && unexplained) && !u.Fortran() &&
			slices.ContainsFunc(c.Items, func(listed directive.Item) bool { return !names[u.designator(listed.Text)] })
	})
}

// privatisingDefault names the clause, if any, by which the user asked for
// private scalars without listing them.
func privatisingDefault(d *directive.Directive) string {
	for _, c := range d.Clauses {
		behaviour, category, _ := strings.Cut(strings.ToLower(c.Argument), ":")
		category = strings.TrimSpace(category)
		if (c.Name == "default" || c.Name == "defaultmap") && strings.HasSuffix(strings.TrimSpace(behaviour), "private") &&
			(category == "" || category == "scalar" || category == "all") {
			return c.Name
		}
	}
	return ""
}

// mayWait reports whether a clause is nowait with a condition that may be false. The IR does not hold that condition.
func mayWait(c directive.Clause) bool {
	return c.Name == "nowait" && !slices.Contains([]string{"", "1", "true", ".true."}, strings.ToLower(strings.TrimSpace(c.Argument)))
}
