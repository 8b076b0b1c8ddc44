package program

import (
	"omplens/analysis/effect"
	"omplens/analysis/library"
	"omplens/analysis/poly"
)

// The most calls that are followed one inside the other, and of those the most of one function.
const mostDepth, mostRecursion = 200, 12

func (m *machine) call(s *state, in *effect.Instruction) (*state, value) {
	arguments, name := m.getAll(in.Operands), in.Text
	var f *function
	if name == "" {
		if target := arguments[0].obj; target != nil && target.function != nil {
			f, name = target.function, target.function.Symbol
		}
		arguments = arguments[1:]
	} else {
		f = m.callee(in)
	}
	if name == "" {
		m.callUnknown(s, arguments, true)
		return s, m.unknownOf(in.Class)
	}
	if f.code() != nil && len(arguments) >= len(f.Parameters) {
		after, result := m.invoke(s, f, arguments)
		if in.Class == effect.Pointer && result.obj == nil && len(result.n) > 0 {
			result = m.unknownOf(in.Class)
		}
		return after, result
	}
	if known := library.Lookup(name); known.Effect != library.Unknown {
		return m.callLibrary(s, known, arguments, in)
	}
	if f != nil && f.Library || library.IsStandard(name) {
		m.callHarmless(s, arguments, in)
	} else {
		m.callUnknown(s, arguments, false)
	}
	return s, m.unknownOf(in.Class)
}

func (m *machine) callee(in *effect.Instruction) *function {
	f, known := m.callees[in]
	if !known {
		f = m.function(m.frame.unit, symbol{in.Text, m.frame.device})
		m.callees[in] = f
	}
	return f
}

// invoke runs a function, or if that is not worth its cost, forgets what it may change.
func (m *machine) invoke(s *state, f *function, arguments []value) (*state, value) {
	depth, recursion := 0, 0
	for caller := m.frame; caller != nil; caller = caller.caller {
		if depth++; caller.Function == f.Function {
			recursion++
		}
	}
	if m.costly[f.Function] || depth > mostDepth || recursion > mostRecursion || recursion > 1 && s.assumed != nil && s.assumed.born > m.frame.born {
		m.skipCall(s, f, arguments)
		return s, m.fresh()
	}
	if m.deadline != 0 {
		return m.enter(s, f, arguments)
	}
	assumed, steps, informed := s.assumed, m.steps, m.informed
	defer func() {
		// A long run does not repeat the large calls that showed it nothing.
		m.costly[f.Function] = m.costly[f.Function] || m.steps > thriftSteps && m.steps-steps > mostIdleSteps && m.informed == informed && !f.device
	}()
	if m.offloading[f] {
		return m.enter(s, f, arguments)
	}
	m.deadline = m.steps + mostCallSteps
	after, result := m.enter(s, f, arguments)
	m.deadline = 0
	if m.stop != overdue {
		return after, result
	}
	s, m.stop, m.costly[f.Function] = m.abandoned, running, true
	s.assumed = assumed
	m.skipCall(s, f, arguments)
	return s, m.fresh()
}

// enter runs a function. It returns a nil state if the function does not return.
func (m *machine) enter(s *state, f *function, arguments []value) (*state, value) {
	if !f.device {
		m.reached[f.key()] = true
	}
	m.frame = &frame{function: f, caller: m.frame, born: m.tick(), registers: make([]value, f.Registers), constants: m.constantsOf(f)}
	copy(m.frame.registers, arguments[:min(len(arguments), len(f.Parameters))])
	result, returns := m.runCode(s, f.Code)
	if returns && m.frame.caller != nil || returns && !m.whole {
		for _, o := range m.frame.locals {
			m.end(result.state, o, "goes out of scope when this function returns")
		}
	}
	if m.frame.caller != nil {
		for _, o := range m.frame.locals {
			m.discard(result.state, o)
		}
	}
	m.frame = m.frame.caller
	for _, b := range result.bindings {
		if b.register == returnRegister {
			return result.state, b.value
		}
	}
	return result.state, value{}
}

// end checks memory whose life ends.
func (m *machine) end(s *state, o *object, how string) {
	mem := s.read(o)
	if len(mem.mappings)+len(s.tasks) == 0 {
		return
	}
	step := m.site().step("", "its memory "+how)
	m.checkTasks(s, use{obj: o, span: span{high: poly.Const(endless)}, write: true}, step)
	for _, p := range mem.mappings {
		f := p.creator.fault(LeakedMapping, Plain, "")
		f.Witness = []Step{step}
		m.report(s, o, s.assumed, f)
	}
	if len(mem.mappings) > 0 {
		m.forgetMappings(s, o)
	}
}
