package flang

import (
	"slices"
	"strings"

	"omplens/outline/directive"
	"omplens/outline/ir"
)

// linkSuffix ends the name of the pointer through which the device reaches a
// global that is declare target link.
const linkSuffix = "_decl_tgt_ref_ptr"

// linkerName is a procedure's symbol in the object file, where an external
// procedure follows the convention of the other compilers.
func linkerName(symbol string) string {
	if name, external := strings.CutPrefix(symbol, "_QP"); external {
		return name + "_"
	}
	return symbol
}

// original is the inverse of linkerName.
func (m *module) original(name string) *ir.Op {
	if bare, external := strings.CutSuffix(name, "_"); external && m.symbols["_QP"+bare] != nil {
		return m.symbols["_QP"+bare]
	}
	return m.symbols.Lookup(name)
}

func isLocal(symbol *ir.Op) bool {
	// Flang repeats a linkonce constant in each file that needs it.
	return strings.Contains(symbol.Text("llvm.linkage"), "internal") || symbol.Has("linkName") && symbol.Text("linkName") != "common"
}

func isLinked(g *ir.Op) bool {
	return g != nil && strings.Contains(g.Text("omp.declare_target"), "(link)")
}

// defines reports whether the module's side gets a definition of the symbol. The
// device's module also holds the host procedures that enclose its kernels.
func (m *module) defines(symbol *ir.Op) bool {
	if m == m.unit.device && strings.Contains(symbol.Text("omp.declare_target"), "(host)") {
		return false
	}
	return symbol.Body() != nil || symbol.Has("initVal") || symbol.Text("linkName") == "common"
}

// stores reports whether a global is in the memory of the module's side from the
// start. The device's module lists those of the host as well.
func (m *module) stores(g *ir.Op) bool {
	if m == m.unit.host || g.Has("constant") || g.Has("omp.declare_target") {
		return m == m.unit.host || !isLinked(g)
	}
	// A saved variable goes wherever its procedure does.
	return isLocal(g) && m.addressed()[g.Text("sym_name")]
}

// findAddressed returns the globals whose address the side's own procedures take.
func (m *module) findAddressed() map[string]bool {
	symbols := map[string]bool{}
	for _, fn := range m.functions {
		if !m.defines(fn) {
			continue
		}
		for op := range fn.All() {
			if op.Name == "fir.address_of" {
				symbols[op.Text("symbol")] = true
			}
		}
	}
	return symbols
}

// exports leaves out flang's own main, which only calls _QQmain.
func (m *module) exports() []string {
	var names []string
	for _, op := range m.members {
		name := op.Text("sym_name")
		exported := op.Name == "func.func" && (name != "main" || m.symbols["_QQmain"] == nil) || op.Name == "fir.global" && m.stores(op)
		if exported && m.defines(op) && !isLocal(op) {
			names = append(names, linkerName(name))
		}
	}
	return names
}

// requiresSharedMemory also reads the source, because flang records nothing for a file of modules.
func (u *Unit) requiresSharedMemory() bool {
	const clause = "unified_shared_memory"
	if strings.Contains(u.host.root.Text("omp.requires"), clause) {
		return true
	}
	paths := map[string]bool{}
	for _, name := range u.Exports {
		paths[u.host.original(name).Loc.File] = true
	}
	for path := range paths {
		if file := u.Sources(path); file != nil && slices.ContainsFunc(directive.Scan(file, u.Syntax), func(d *directive.Directive) bool {
			return d.Name == "requires" && slices.ContainsFunc(d.Clauses, func(c directive.Clause) bool { return c.Name == clause })
		}) {
			return true
		}
	}
	return false
}
