package ir

import (
	"fmt"
	"strings"

	"omplens/outline/source"
)

// MapFlags are a map type and its modifiers.
type MapFlags uint16

// The flags. An item with neither To nor From is allocated or released.
const (
	To MapFlags = 1 << iota
	From
	Always
	Delete
	Present
	UseDevice // use_device_ptr or use_device_addr
	Mapper    // a user-defined mapper decides what is mapped
	// Attach means that the map's base is the address of a pointer, whose device
	// copy, if there is one, is pointed at the device's copy of the storage.
	Attach
	// OnlyAttach means that the map does nothing else.
	OnlyAttach
	// Strided means that the section has gaps, and that the map's begin and bytes only describe it.
	Strided
)

func (f MapFlags) String() string {
	var words []string
	for i, word := range []string{"to", "from", "always", "delete", "present", "use_device", "mapper", "attach", "only", "strided"} {
		if f&(1<<i) != 0 {
			words = append(words, word)
		}
	}
	return strings.Join(words, ", ")
}

// MapType returns the flags as a map clause spells them, such as "always, tofrom".
func (f MapFlags) MapType() string {
	kind := [...]string{"alloc", "to", "from", "tofrom"}[f&(To|From)]
	return strings.TrimPrefix((f&(Always|Present)).String()+", "+kind, ", ")
}

// runtimeFlags gives the flags for the bits of a map type in the offload runtime,
// from OpenMPOffloadMappingFlags in LLVM's OMPConstants.h.
var runtimeFlags = map[int64]MapFlags{
	0x1: To, 0x2: From, 0x4: Always, 0x8: Delete, 0x10: Attach, 0x40: UseDevice, 0x1000: Present, 0x4000: Attach | OnlyAttach,
	0x100000000000: Strided,
}

// RuntimeFlags reads a map type as the offload runtime is given it.
func RuntimeFlags(bits int64) (flags MapFlags) {
	for bit, flag := range runtimeFlags {
		if bits&bit != 0 {
			flags |= flag
		}
	}
	return flags
}

// Capture says what a kernel's argument for an item is the address of.
type Capture uint8

// The captures.
const (
	// ByReference is the device's copy of the variable (in Fortran, of its descriptor if it has one).
	ByReference Capture = iota
	// ByCopy is a private copy of the variable, which is firstprivate.
	ByCopy
	// ByPointer is the device's copy of what a pointer variable points to.
	ByPointer
	// NotPassed is nothing: the item is mapped, and the kernel can reach it only
	// through another argument or a global. The items of data constructs are not passed.
	NotPassed
)

// Item is one thing that a construct maps or captures.
type Item struct {
	Spelling string    // as in the clause, such as s->v[0:n]; the variable's name if implicit
	Variable *Variable // the variable it starts from; never nil
	// Type is that of the thing named, without its section: the type of s->v.
	Type    *SourceType
	Flags   MapFlags
	Capture Capture
	// Implicit is whether the compiler chose the mapping. It is false where the
	// directive could not be read and the compiler's output does not tell.
	Implicit bool
	// Hidden marks what the compiler added for its own ends: array extents, the
	// entry that attaches a pointer, the parent of mapped members.
	Hidden bool
	// Clause names the clause that lists the item, such as map or firstprivate.
	Clause string
	// Reduction is the operator of the construct's reduction over the item, or "".
	Reduction string
	// Range is the item in its clause. It is unknown if implicit or from a macro.
	Range source.Range
}

// MLIR implements [Attribute].
func (it *Item) MLIR() string {
	capture := [...]string{"reference", "copy", "pointer", "none"}[it.Capture]
	return fmt.Sprintf("{capture = %q, flags = %q, implicit = %t, name = %s, type = %s}",
		capture, it.Flags, it.Implicit, Quote(it.Spelling), Quote(it.Type.String()))
}

// Name returns the item as the user spelled it, without its last section.
func (it *Item) Name(fortran bool) string {
	name, _ := CutSection(strings.TrimPrefix(it.Spelling, "this->"), fortran)
	return name
}

// Length returns the length of a C section of one dimension as the user wrote it, or "".
func (it *Item) Length() string {
	_, section := CutSection(it.Spelling, false)
	if _, length, _ := strings.Cut(section, ":"); strings.Count(section, ":") == 1 && strings.HasPrefix(section, "[") && closing(section, 0) == len(section)-1 {
		return strings.TrimSpace(strings.TrimSuffix(length, "]"))
	}
	return ""
}

// Designator returns the way from the item's variable to its storage.
func (it *Item) Designator(fortran bool) Designator {
	d := ParseDesignator(it.Spelling, fortran)
	if it.Variable.Name == "this" && len(d) > 0 && d[0].Name != "this" {
		return append(Designator{{Name: "this"}, {}}, d...)
	}
	return d
}

// Item returns what a raised [MapInfo] describes, and nil for any other operation.
func (op *Op) Item() *Item {
	it, _ := op.Get("item").(*Item)
	return it
}
