package analysis

import (
	"slices"
	"strings"

	"omplens/outline/directive"
	"omplens/outline/ir"
	"omplens/outline/source"
)

// Implied is a mapping that no clause spells out.
type Implied struct {
	As     string // a map type, Firstprivate or MustBePresent
	Reason string // the rule of OpenMP that gives it
}

// What an implied mapping can be, other than a map type.
const (
	Firstprivate  = "firstprivate"
	MustBePresent = "must be present"
)

// implied starts from what the compiler did, and names a rule only if that agrees with it.
func (k *Kernel) implied(it *ir.Item) Implied {
	as := it.Flags.MapType()
	switch {
	case it.Capture == ir.ByCopy:
		as = Firstprivate
	case it.Capture == ir.ByPointer && it.Flags&(ir.To|ir.From) == 0:
		as = MustBePresent
	}
	if as == "tofrom" && slices.Contains([]string{"reduction", "in_reduction", "lastprivate", "linear"}, it.Clause) {
		return Implied{as, it.Clause + " on a target construct implies map(tofrom)"}
	}
	if !it.Implicit {
		return Implied{}
	}
	t := it.Type.Referent()
	if t == nil {
		t = &ir.SourceType{Shape: ir.RecordShape}
	}
	if clause := k.defaultmap(t.Shape); clause != "" {
		return Implied{as, "defaultmap(" + clause + ") applies"}
	}
	subject := "a variable that no other rule covers"
	switch {
	case as == MustBePresent:
		return Implied{as, "a pointer maps nothing, so it must lead to data that is already present"}
	case as == Firstprivate && t.Shape == ir.ScalarShape:
		return Implied{as, "a scalar is firstprivate, so the kernel gets its own copy"}
	case as == Firstprivate:
		return Implied{as, "the compiler passes it by value, so the kernel gets its own copy"}
	case it.Variable.Name == "this":
		subject = "what the kernel uses of its own object"
	case t.Shape == ir.DescriptorShape:
		subject = "an allocatable, a pointer or an assumed-shape array"
	case t.Shape == ir.ArrayShape:
		subject = "an array"
	case t.Shape == ir.RecordShape && it.Type != nil:
		subject = "a record"
	}
	if as != "tofrom" {
		return Implied{as, "the compiler chose map(" + as + ") for it"}
	}
	return Implied{as, subject + " is mapped tofrom"}
}

// categories gives defaultmap's name for each shape. A descriptor does not say whether it is an allocatable or a pointer.
var categories = map[ir.Shape]string{
	ir.ScalarShape: "scalar", ir.PointerShape: "pointer", ir.ArrayShape: "aggregate", ir.RecordShape: "aggregate",
}

// defaultmap returns the argument of the kernel's clause that covers a shape, or "".
func (k *Kernel) defaultmap(shape ir.Shape) string {
	u := k.file.Unit
	for _, d := range directive.Scan(source.NewFile("", u.Sources.Text(k.Signature.Range)), u.Syntax) {
		for _, c := range d.Clauses {
			behaviour, category, _ := strings.Cut(strings.ToLower(strings.ReplaceAll(c.Argument, " ", "")), ":")
			if c.Name == "defaultmap" && behaviour != "default" && (category == "" || category == "all" || category == categories[shape]) {
				return c.Argument
			}
		}
	}
	return ""
}

// Explained is the signature's text, followed by the reasons for its implied mappings.
func (s Signature) Explained() string {
	var text string
	for _, group := range s.ImpliedBy(func(i Implied) string { return i.Reason }) {
		text += "  " + Names(group) + ": " + group[0].Implied.Reason + "\n"
	}
	if text == "" {
		return s.String()
	}
	return s.String() + "\nimplicit\n" + text
}

// ImpliedBy groups the parameters whose mapping is implied, in their order.
func (s Signature) ImpliedBy(key func(Implied) string) [][]Parameter {
	var groups [][]Parameter
	for _, p := range s.Parameters {
		switch i := slices.IndexFunc(groups, func(g []Parameter) bool { return key(g[0].Implied) == key(p.Implied) }); {
		case p.Implied == Implied{}:
		case i < 0:
			groups = append(groups, []Parameter{p})
		default:
			groups[i] = append(groups[i], p)
		}
	}
	return groups
}

// Names lists parameters with commas.
func Names(parameters []Parameter) string {
	var names []string
	for _, p := range parameters {
		names = append(names, p.Name)
	}
	return strings.Join(names, ", ")
}
