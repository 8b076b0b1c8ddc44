package refactor

import (
	"slices"

	"omplens/analysis/effect"
)

// avoidable reports whether an iteration of some loop, or the code from a block on, can finish without block b.
// It takes each loop to run at least once.
func avoidable(f *effect.Function, code *effect.Code, start, b int) bool {
	for loop := code.Blocks[b].Loop; ; loop = code.Loops[loop].Parent {
		header := int(code.Loops[loop].Order[0])
		if finishesWithout(f, code, loop, max(header, start), b) {
			return true
		}
		if header <= start {
			return false
		}
		b = header
	}
}

func finishesWithout(f *effect.Function, code *effect.Code, loop int32, from, b int) bool {
	header := code.Loops[loop].Order[0]
	reached := map[int32]bool{int32(from): true}
	given := map[effect.Register][]effect.Register{}
	for i := from; i < len(code.Blocks); i++ {
		block := code.Blocks[i]
		if i == b || !reached[int32(i)] || block.Fatal || len(block.Instructions) == 0 {
			continue
		}
		last := &block.Instructions[len(block.Instructions)-1]
		if last.Op == effect.Return {
			return true
		}
		for _, next := range successors(f, last, given) {
			if loop != 0 && next == header {
				return true
			}
			reached[next] = code.Contains(loop, code.Blocks[next].Loop)
			arguments := code.Blocks[next].Arguments
			if inner := code.Blocks[next].Loop; code.Loops[inner].Order[0] == next {
				continue // a loop's header is given more values later
			}
			for j, r := range arguments {
				if passed := last.Operands[len(last.Operands)-len(arguments)+j]; given[passed] != nil {
					given[r] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(given[r], given[passed]))))
				} else {
					given[r] = append(given[r], passed)
				}
			}
		}
	}
	return false
}

// successors knows that a break leaves a scope through code that it shares with the scope's end, and then a switch on constants.
func successors(f *effect.Function, last *effect.Instruction, given map[effect.Register][]effect.Register) []int32 {
	if last.Op != effect.Switch || given[last.Operands[0]] == nil {
		return last.Successors
	}
	var taken []int32
	for _, r := range given[last.Operands[0]] {
		if r >= 0 || f.Constants[-r-1].Unknown {
			return last.Successors
		}
		taken = append(taken, last.Successors[slices.Index(last.Numbers, f.Constants[-r-1].Value)+1])
	}
	return taken
}
