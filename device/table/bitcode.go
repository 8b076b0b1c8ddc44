package table

import (
	"encoding/binary"
	"os"
	"path/filepath"

	"omplens/device"
)

// The device compile takes the table only as bitcode. Writing that here saves a run of llvm-as
// on every edit. The format is that of "LLVM Bitcode File Format" and LLVMBitCodes.h, which every
// later LLVM must go on reading.
const (
	moduleBlock    = 8
	constantsBlock = 11
	metadataBlock  = 15
	typeBlock      = 17

	endBlock, enterBlock, unabbreviatedRecord = 0, 1, 3
	abbreviationWidth                         = 2

	moduleVersion                 = 1
	typeCount, typeInteger        = 1, 7
	constantType, constantInteger = 1, 4

	metadataString, metadataValue, metadataNode, metadataName, metadataNamedNode = 1, 2, 3, 4, 10
)

// Write writes the table into a scratch folder, and returns the path to give the device compile.
func (t Table) Write(dir string) (string, error) {
	path := filepath.Join(dir, "table.bc")
	return path, device.CacheError(os.WriteFile(path, t.bitcode(), 0o600))
}

// bitcode returns a module that holds only the table.
func (t Table) bitcode() []byte {
	// The last field of a row is its order, which must run from 0 with no gap.
	var rows [][]any
	order := uint32(0)
	for _, r := range t.Regions {
		rows = append(rows, []any{uint32(regionRow), r.File.Device, r.File.Inode, r.Parent, r.Line, r.Count, order})
		order++
	}
	for _, g := range t.Globals {
		rows = append(rows, []any{uint32(globalRow), g.Name, g.Flags, order})
		order++
	}

	w := &bitWriter{bytes: []byte("BC\xc0\xde")}
	w.block(moduleBlock, func() {
		w.record(moduleVersion, 2)
		w.block(typeBlock, func() {
			w.record(typeCount, 1)
			w.record(typeInteger, 32)
		})
		w.block(constantsBlock, func() { w.constants(rows) })
		w.block(metadataBlock, func() { w.metadata(rows) })
	})
	return w.bytes
}

// constants defines a value for each number in the rows, in order.
func (w *bitWriter) constants(rows [][]any) {
	w.record(constantType, 0)
	for _, row := range rows {
		for _, field := range row {
			if n, ok := field.(uint32); ok {
				signed := int64(int32(n))                                                // the same 32 bits
				w.record(constantInteger, uint64(max(signed, -signed))<<1|uint64(n>>31)) // a magnitude
			}
		}
	}
}

// metadata defines each field, each row as a node of them, and the table as a list of the rows.
func (w *bitWriter) metadata(rows [][]any) {
	var nodes []uint64
	var value, id uint64
	for _, row := range rows {
		var operands []uint64
		for _, field := range row {
			if s, ok := field.(string); ok {
				w.record(metadataString, characters(s)...)
			} else {
				w.record(metadataValue, 0, value)
				value++
			}
			id++
			operands = append(operands, id) // a node counts from 1, for 0 is null
		}
		w.record(metadataNode, operands...)
		nodes = append(nodes, id)
		id++
	}
	w.record(metadataName, characters("omp_offload.info")...)
	w.record(metadataNamedNode, nodes...)
}

func characters(s string) []uint64 {
	operands := make([]uint64, len(s))
	for i := range len(s) {
		operands[i] = uint64(s[i])
	}
	return operands
}

// A bitWriter writes LLVM's bitstream, least significant bit first.
type bitWriter struct {
	bytes []byte
	free  int // unused bits of the last byte
}

func (w *bitWriter) fixed(value uint64, width int) {
	for i := range width {
		if w.free == 0 {
			w.bytes, w.free = append(w.bytes, 0), 8
		}
		w.bytes[len(w.bytes)-1] |= byte(value>>i&1) << (8 - w.free)
		w.free--
	}
}

// variable writes a value in chunks whose top bit says that more follow.
func (w *bitWriter) variable(value uint64, width int) {
	more := uint64(1) << (width - 1)
	for ; value >= more; value >>= width - 1 {
		w.fixed(value|more, width)
	}
	w.fixed(value, width)
}

func (w *bitWriter) align() {
	w.bytes, w.free = append(w.bytes, make([]byte, -len(w.bytes)&3)...), 0
}

func (w *bitWriter) record(code uint64, operands ...uint64) {
	w.fixed(unabbreviatedRecord, abbreviationWidth)
	w.variable(code, 6)
	w.variable(uint64(len(operands)), 6)
	for _, operand := range operands {
		w.variable(operand, 6)
	}
}

func (w *bitWriter) block(id uint64, body func()) {
	w.fixed(enterBlock, abbreviationWidth)
	w.variable(id, 8)
	w.variable(abbreviationWidth, 4)
	w.align()
	w.fixed(0, 32) // the length in words, once known
	start := len(w.bytes)
	body()
	w.fixed(endBlock, abbreviationWidth)
	w.align()
	binary.LittleEndian.PutUint32(w.bytes[start-4:], uint32((len(w.bytes)-start)/4)) // far below 16 GiB
}
