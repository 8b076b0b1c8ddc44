package oracle

// prefixMark starts every name at file scope.
const prefixMark = "@"

const (
	recordName        = "s"
	recordPointerName = "v"
)

// unit is a whole program. All its arrays have the same length.
type unit struct {
	element   string // their C type
	length    int
	variables []*variable // main's, and the global ones
	flags     []*flag
	helpers   []*helper // a helper calls only those before it
	main      block
}

type storage int

const (
	stack storage = iota
	static
	declareTarget
	pointer       // to the heap, or a parameter
	member        // the pointer in a record
	record        // a struct of a length and a pointer
	recordPointer // a parameter
)

type variable struct {
	name    string
	storage storage
	owner   *variable // a member's record
	length  string    // how a record's length is spelled
}

func (v *variable) isRecord() bool { return v.storage == record || v.storage == recordPointer }
func (v *variable) isGlobal() bool { return v.storage == static || v.storage == declareTarget }

// flag is a global integer that only the host uses.
type flag struct {
	name    string
	initial bool
}

// helper takes its parameters and then a length, n.
type helper struct {
	name       string
	parameters []*variable
	body       block
}

// index is one + n*N + half*(N/2) + step*T, where N is the length in scope and T
// is the counter of the innermost loop.
type index struct{ one, n, half, step int }

func (a index) plus(k int) index { a.one += k; return a }

func (a index) minus(b index) index {
	return index{a.one - b.one, a.n - b.n, a.half - b.half, a.step - b.step}
}

// span runs from lo up to, but not including, hi.
type span struct{ lo, hi index }

var whole = span{hi: index{n: 1}}

func (s span) shift(k int) span { return span{s.lo.plus(k), s.hi.plus(k)} }

type section struct {
	*variable
	span      // unused for a record
	bare bool // an array that is named without subscripts
}

type mapType string

const (
	mapTo      mapType = "to"
	mapFrom    mapType = "from"
	mapToFrom  mapType = "tofrom"
	mapAlloc   mapType = "alloc"
	mapRelease mapType = "release"
	mapDelete  mapType = "delete"
)

type item struct {
	section
	mapType         mapType
	always, present bool
}

type construct string

const (
	target     construct = "target"
	targetData construct = "target data"
	enterData  construct = "target enter data"
	exitData   construct = "target exit data"
	update     construct = "target update"
)

// condition tests a flag or, without one, whether the innermost loop's counter is odd.
type condition struct {
	flag    *flag
	negated bool
}

// A statement never changes once it is made, but the blocks that it points to do.
type statement interface {
	print(*printer)
	run(*machine)
}

type block []statement

// access is a loop over a span that stores a sum of its operands, adds that to the
// program's result, or both.
type access struct {
	span
	stride   int
	backward bool
	bound    *variable // a record whose length stands for n
	operands []operand
	constant int
	written  *variable
	adds     bool // to what was there
	counts   bool // towards the result
}

type operand struct {
	*variable
	offset int
}

type directive struct {
	construct construct
	items     []item
	when      *condition
	body      *block // of target data
	kernel    access
	parallel  string // the constructs that are combined with target
}

type loop struct {
	count int
	body  *block
}

type branch struct {
	condition
	then, otherwise *block
}

type call struct {
	*helper
	arguments []argument
	length    index
}

type argument struct {
	*variable
	offset index
}

type swap struct{ a, b *variable }

type toggle struct{ *flag }
