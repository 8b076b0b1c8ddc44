package poly

// Relation is how a condition's polynomial stands to zero.
type Relation uint8

// The relations.
const (
	NotZero Relation = iota
	Zero
	NotNegative
)

// Condition is a comparison of a polynomial with zero.
type Condition struct {
	Poly
	Is Relation
}

// Compare returns the condition "a predicate b", for eq, ne, lt, le, gt or ge.
func Compare(a Poly, predicate string, b Poly) Condition {
	d := a.Sub(b)
	switch predicate {
	case "eq":
		return Condition{d, Zero}
	case "ge":
		return Condition{d, NotNegative}
	case "gt":
		return Condition{d.Plus(-1), NotNegative}
	case "le":
		return Condition{d.Times(-1), NotNegative}
	case "lt":
		return Condition{d, NotNegative}.Not()
	}
	return Condition{d, NotZero}
}

// Not returns the opposite condition.
func (c Condition) Not() Condition {
	switch c.Is {
	case Zero:
		return Condition{c.Poly, NotZero}
	case NotZero:
		return Condition{c.Poly, Zero}
	default:
		return Condition{c.Times(-1).Plus(-1), NotNegative}
	}
}

// Trips returns for how many of 0, 1, 2, ... a condition holds before it first
// fails, if its polynomial starts at c's and changes by step each time. The
// count is exact if that division is.
func (c Condition) Trips(step int64) (count Poly, exact bool) {
	start := c.Poly
	switch {
	case step == 0 || c.Is == Zero || c.Is == NotNegative && step > 0:
		return nil, false
	case c.Is == NotNegative:
		if n, constant := start.Constant(); constant {
			return Const(max(n-step, 0) / -step), true
		}
		start = start.Plus(-step)
	}
	return start.Div(Const(-step))
}
