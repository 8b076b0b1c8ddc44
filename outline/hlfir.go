package outline

import (
	"slices"
	"strings"

	"omplens/outline/ir"
)

// declareTargetAttr says on which side a function or global of flang's exists.
const declareTargetAttr = "omp.declare_target"

var hlfir = dialect{
	function: "func.func", ret: "func.return", terminator: "omp.terminator",
	// flang tells arguments apart by this name when it tags their accesses.
	parameterName: "fir.bindc_name",
	load:          "fir.load", store: "fir.store", alloc: firAlloca,
	harmless: set(firAlloca, firAddress, "fir.embox", "fir.if", "fir.rebox", "fir.result", "hlfir.declare"),
	// flang emits the kernel of such a function for the device, and nothing else of it.
	marks: ir.Attributes{{
		Name:  declareTargetAttr,
		Value: ir.Raw("#omp.declaretarget<device_type = (host), capture_clause = (to)>"),
	}},

	cheap: isCheapFIR,
	variable: func(v *ir.Value) string {
		if v.Def == nil || !isDeclare(v.Def) && v.Def.Name != firAlloca {
			return ""
		}
		return FortranName(v.Def.Text("uniq_name"))
	},
	item:         func(mapInfo *ir.Op) item { return item{name: withoutSections(mapInfo.Text("name"))} },
	linkedGlobal: firGlobal,
	implied:      typeDescriptors,
	tidy: func(code *ir.Op) {
		dropUnusedGlobals(code)
		// An internal procedure names its host procedure.
		code.Attributes = slices.DeleteFunc(code.Attributes, func(a ir.Named) bool { return a.Name == "fir.host_symbol" })
	},
}

const (
	firAlloca  = "fir.alloca"
	firAddress = "fir.address_of"
)

func set(names ...string) map[string]bool {
	members := make(map[string]bool, len(names))
	for _, name := range names {
		members[name] = true
	}
	return members
}

var cheapFIR = set(ir.MapInfo, "omp.map.bounds", "hlfir.designate", "hlfir.no_reassoc", "hlfir.parent_comp",
	"fir.absent", "fir.array_coor", "fir.box_addr", "fir.box_dims", "fir.box_elesize", "fir.box_offset",
	"fir.boxchar_len", "fir.convert", "fir.coordinate_of", "fir.dummy_scope", "fir.emboxchar", "fir.field_index", "fir.is_present",
	"fir.shape", "fir.shape_shift", "fir.shift", "fir.slice", "fir.unboxchar", "fir.undefined", "fir.zero_bits")

func isCheapFIR(op *ir.Op) bool { return strings.HasPrefix(op.Name, "arith.") || cheapFIR[op.Name] }

// isLocal reports whether v is an address in storage that the host function allocates.
func isLocal(v *ir.Value) bool {
	storage := whole(v)
	return !isBox(v.Type) && (storage.DefinedBy(firAlloca) != nil || storage.DefinedBy("fir.allocmem") != nil)
}

// firGlobal returns the global at whose start v is, or "".
func firGlobal(v *ir.Value) string {
	for i := 0; i < nearby && (isDeclare(v.Def) || v.DefinedBy("fir.convert") != nil && len(v.Def.Operands) > 0); i++ {
		v = v.Def.Operands[0]
	}
	if op := v.DefinedBy(firAddress); op != nil {
		return op.Text("symbol")
	}
	return ""
}

// FortranName returns the last part of one of flang's unique names, in which
// capitals mark the parts: vol for _QMmeshFmassEvol.
func FortranName(unique string) string {
	if !strings.HasPrefix(unique, "_Q") {
		return unique
	}
	return unique[strings.LastIndexFunc(unique, func(c rune) bool { return 'A' <= c && c <= 'Z' })+1:]
}

// addressing holds the operations that need no type descriptor unless they make
// a box, and passing those that never do.
var (
	addressing = set("hlfir.declare", "fir.declare", "hlfir.designate")
	passing    = set(firAlloca, firAddress, "fir.box_addr", "fir.box_dims", "fir.box_offset", "fir.call",
		"fir.convert", "fir.coordinate_of", "fir.has_value", "fir.insert_value", "fir.load", "fir.store",
		"fir.undefined", "fir.zero_bits", "func.return")
)

// typeDescriptors returns the fir.type_info and the runtime descriptor of each
// derived type that op may box, assign or dispatch on. The code generator finds
// both by name, and stops if a descriptor is missing.
func typeDescriptors(op *ir.Op) []string {
	var types []string
	switch {
	case passing[op.Name] || strings.HasPrefix(op.Name, "omp."):
	case addressing[op.Name]:
		for _, v := range op.Results {
			if isBox(v.Type) {
				types = append(types, string(v.Type))
			}
		}
	default:
		for _, v := range slices.Concat(op.Operands, op.Results) {
			types = append(types, string(v.Type))
		}
		for _, a := range slices.Concat(op.Properties, op.Attributes) {
			if text, ok := a.Value.(ir.Raw); ok {
				types = append(types, string(text))
			}
		}
	}
	var symbols []string
	for _, t := range types {
		for _, rest := range strings.Split(t, "!fir.type<")[1:] {
			if end := strings.IndexAny(rest, "({<>"); end >= 0 {
				symbols = append(symbols, rest[:end], descriptorSymbol(rest[:end]))
			}
		}
	}
	return symbols
}

func isBox(t ir.Type) bool {
	return strings.HasPrefix(string(t), "!fir.box<") || strings.HasPrefix(string(t), "!fir.class<")
}

var kindSeparators = strings.NewReplacer("KN", ".-", "K", ".")

// descriptorSymbol returns the global that describes a derived type, as flang's
// NameUniquer spells it: _QMmE.dt.cell.8 for _QMmTcellK8.
func descriptorSymbol(record string) string {
	scope, name, _ := strings.Cut(record, "T")
	return scope + "E.dt." + kindSeparators.Replace(name)
}
