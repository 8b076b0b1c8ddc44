package workspace

import (
	"slices"
	"strings"

	"omplens/outline/directive"
)

// clausesOf gives the clauses of OpenMP 5.2 for each directive or leaf construct that offloading code uses.
var clausesOf = map[string]string{
	"target": "map firstprivate private defaultmap device if nowait depend is_device_ptr has_device_addr " +
		"thread_limit in_reduction allocate uses_allocators",
	"target data":       "map use_device_ptr use_device_addr device if",
	"target enter data": "map device if nowait depend",
	"target exit data":  "map device if nowait depend",
	"target update":     "to from device if nowait depend",
	"declare target":    "enter link device_type indirect",
	"teams":             "num_teams thread_limit reduction private firstprivate shared default if allocate",
	"distribute":        "collapse dist_schedule private firstprivate lastprivate order allocate",
	"parallel":          "num_threads reduction private firstprivate shared default if proc_bind copyin allocate",
	"for":               worksharingClauses,
	"do":                worksharingClauses,
	"simd":              "collapse simdlen safelen reduction private lastprivate linear aligned nontemporal order if",
	"loop":              "collapse bind reduction private lastprivate order",
}

const worksharingClauses = "collapse schedule reduction private firstprivate lastprivate linear order ordered nowait allocate"

// Clauses that may be repeated. The first take a list of variables.
var (
	listClauses = strings.Fields("map to from firstprivate private lastprivate shared reduction in_reduction depend is_device_ptr " +
		"has_device_addr use_device_ptr use_device_addr enter link linear aligned nontemporal copyin allocate")
	repeatable = append([]string{"if", "defaultmap", "uses_allocators"}, listClauses...)
)

// clausesFor returns those that can still be added to a directive. The one being typed does not count as written.
func clausesFor(d *directive.Directive, typed string) []string {
	names := strings.Fields(clausesOf[d.Name])
	for leaf := range strings.FieldsSeq(d.Name) {
		if d.Has(leaf) {
			names = append(names, strings.Fields(clausesOf[leaf])...)
		}
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		switch {
		case name == "copyin" && d.Has("target"), name == "nowait" && d.Has("parallel") && !d.Has("target"), name == "ordered" && d.Has("distribute"):
			return true
		case slices.Contains(repeatable, name), strings.EqualFold(name, typed):
			return false
		}
		return slices.ContainsFunc(d.Clauses, func(c directive.Clause) bool { return c.Name == name })
	})
}

// modifiersOf gives the keywords that may stand before a clause's colon, or alone in its parentheses.
var modifiersOf = map[string]string{
	"to": "present mapper iterator", "from": "present mapper iterator",
	"defaultmap": "alloc to from tofrom firstprivate none default present",
	"depend":     "in out inout mutexinoutset inoutset depobj",
	"reduction":  "min max", "in_reduction": "min max",
	"schedule": "static dynamic guided auto runtime", "dist_schedule": "static",
	"default": "shared private firstprivate none", "bind": "teams parallel thread", "order": "concurrent",
	"proc_bind": "primary close spread", "device_type": "host nohost any",
}

func modifiersFor(d *directive.Directive, clause string) []string {
	if clause != "map" {
		return strings.Fields(modifiersOf[clause])
	}
	types := "to from tofrom alloc"
	switch d.Name {
	case "target enter data":
		types = "to alloc"
	case "target exit data":
		types = "from release delete"
	}
	return strings.Fields(types + " always close present mapper iterator")
}
