package flang

import (
	"strings"

	"omplens/outline/ir"
	"omplens/outline/ir/mlir"
)

// findCommonBlocks describes each common block, by its symbol, as a record of the
// variables that the module's procedures declare in it.
func (m *module) findCommonBlocks() map[string]*ir.Variable {
	const storageGroup = 4
	blocks, members := map[string]*ir.Variable{}, map[string][]ir.Field{}
	for _, fn := range m.functions {
		for _, op := range fn.Body().Entry().Ops {
			if op.Name != "hlfir.declare" || op.Operands[0].DefinedBy("fir.convert") == nil {
				continue
			}
			storage := mlir.Segment(op, storageGroup)
			if len(storage) == 0 || storage[0].DefinedBy("fir.address_of") == nil {
				continue
			}
			symbol := storage[0].Def.Text("symbol")
			if strings.HasPrefix(symbol, "_Q") {
				continue // the storage of an EQUIVALENCE
			}
			name := m.unit.spelling(variableName(op.Text("uniq_name")), op.Loc)
			members[symbol] = append(members[symbol], ir.Field{Name: name, Offset: integer(op, "storage_offset"), Type: m.declaredType(op)})
			blocks[symbol] = &ir.Variable{Name: "/" + strings.TrimSuffix(strings.TrimPrefix(symbol, "__BLNK__"), "_") + "/", Decl: op.Loc, Type: &ir.SourceType{
				Name: "common block", Shape: ir.RecordShape, Size: m.types.of(storage[0]).element.bytes(),
				Members: func() []ir.Field { return members[symbol] },
			}}
		}
	}
	return blocks
}
