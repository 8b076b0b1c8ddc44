package flang

import (
	"strings"

	"omplens/outline/ir"
)

// meaning raises one operation. It returns what every result stands for, or nil
// if it has bound the results itself or there are none.
type meaning func(*function, *ir.Op) *entity

// yields are the operations that end a region and hand its values to its parent.
var yields = map[string]bool{
	"fir.result": true, "fir.end": true, "hlfir.yield": true, "hlfir.yield_element": true,
	"omp.terminator": true, "omp.yield": true,
}

// meanings says what each operation of flang's dialects does. The handlers refer
// back to it, so init fills it.
var meanings map[string]meaning

func init() {
	meanings = map[string]meaning{}
	for _, table := range []map[string]meaning{scalarMeanings(), memoryMeanings(), arrayMeanings(), controlMeanings(), openMPMeanings()} {
		for names, m := range table {
			for name := range strings.FieldsSeq(names) {
				meanings[name] = m
			}
		}
	}
}

func meaningOf(op *ir.Op) meaning {
	if m := meanings[op.Name]; m != nil {
		return m
	}
	switch dialect, name, _ := strings.Cut(op.Name, "."); dialect {
	case "arith", "math", "complex":
		return computes(name)
	}
	return (*function).opaque
}

func scalarMeanings() map[string]meaning {
	return map[string]meaning{
		"arith.constant":          (*function).literal,
		"arith.addi":              calculates(ir.Add),
		"arith.subi":              calculates(ir.Sub),
		"arith.muli":              calculates(ir.Mul),
		"arith.divsi arith.divui": calculates(ir.Div),
		"arith.remsi":             calculates(ir.Rem),
		"arith.cmpi":              (*function).comparison,
		"arith.select":            (*function).selection,
		"fir.assumed_size_extent": func(f *function, _ *ir.Op) *entity { return &entity{value: f.index(dynamic)} },

		"arith.addf fir.addc complex.add":            computes("+"),
		"arith.subf fir.subc complex.sub":            computes("-"),
		"arith.mulf fir.mulc complex.mul":            computes("*"),
		"arith.divf fir.divc complex.div":            computes("/"),
		"arith.andi":                                 computes("&"),
		"arith.ori":                                  computes("|"),
		"arith.xori":                                 computes("^"),
		"arith.maxsi arith.maxnumf arith.maximumf":   computes("max"),
		"arith.minsi arith.minnumf arith.minimumf":   computes("min"),
		"arith.cmpf fir.cmpc":                        computes("compare"),
		"arith.negf fir.negc":                        computes("negate"),
		"fir.is_assumed_size_extent fir.type_desc":   computes("inquire"),
		"llvm.intr.is.fpclass":                       computes("classify"),
		"fir.no_reassoc fir.volatile_cast":           passes,
		"fir.emboxproc fir.pack_array":               passes,
		"fir.convert arith.extsi arith.extui":        (*function).conversion,
		"arith.trunci arith.index_cast":              (*function).conversion,
		"fir.zero_bits fir.absent hlfir.null":        (*function).zero,
		"fir.undefined fir.string_lit":               (*function).zero,
		"fir.insert_value":                           (*function).insertValue,
		"fir.extract_value":                          (*function).extractValue,
		"fir.dummy_scope fir.field_index":            nothing,
		"fir.use_stmt fir.unpack_array fir.prefetch": nothing,

		"llvm.intr.stacksave llvm.intr.stackrestore": nothing,
	}
}

func memoryMeanings() map[string]meaning {
	return map[string]meaning{
		"fir.alloca fir.allocmem":   (*function).allocation,
		"fir.freemem":               (*function).release,
		"fir.address_of":            (*function).addressOf,
		"hlfir.declare fir.declare": (*function).declare,
		"fir.load":                  (*function).loading,
		"fir.store fir.save_result": (*function).storing,
		"fir.copy":                  (*function).storing,
		"hlfir.designate":           (*function).designate,
		"hlfir.parent_comp":         (*function).parentComponent,
		"fir.array_coor":            (*function).arrayCoordinate,
		"fir.coordinate_of":         (*function).coordinate,

		"fir.shape":       shapes(false, true),
		"fir.shift":       shapes(true, false),
		"fir.shape_shift": shapes(true, true),

		"fir.embox":                         (*function).embox,
		"fir.rebox":                         (*function).rebox,
		"fir.rebox_assumed_rank":            passes,
		"fir.emboxchar":                     (*function).emboxCharacter,
		"fir.unboxchar":                     (*function).unboxCharacter,
		"fir.boxchar_len hlfir.get_length":  func(f *function, op *ir.Op) *entity { return &entity{value: f.length(f.get(op.Operands[0]))} },
		"fir.box_addr":                      passes,
		"fir.box_offset":                    (*function).boxOffset,
		"fir.box_dims":                      (*function).boxDimension,
		"fir.box_elesize":                   func(f *function, op *ir.Op) *entity { return &entity{value: f.elementBytes(f.get(op.Operands[0]))} },
		"fir.is_present":                    (*function).isPresent,
		"fir.box_rank fir.box_tdesc":        (*function).inquiry,
		"fir.box_typecode fir.box_isarray":  (*function).inquiry,
		"fir.box_isalloc fir.box_isptr":     (*function).inquiry,
		"fir.is_assumed_size":               (*function).inquiry,
		"fir.is_contiguous_box":             (*function).inquiry,
		"fir.box_total_elements":            (*function).inquiry,
		"hlfir.copy_in":                     (*function).copyIn,
		"hlfir.copy_out":                    (*function).copyOut,
		"hlfir.destroy hlfir.end_associate": nothing,
	}
}

func arrayMeanings() map[string]meaning {
	return map[string]meaning{
		"hlfir.assign":                   (*function).assignment,
		"hlfir.elemental":                (*function).elemental,
		"hlfir.apply":                    (*function).apply,
		"hlfir.as_expr hlfir.no_reassoc": (*function).expression,
		"hlfir.associate":                (*function).associate,
		"hlfir.eval_in_mem":              (*function).evaluateInMemory,
		"hlfir.shape_of":                 (*function).shapeOf,
		"hlfir.get_extent":               (*function).extentOf,
		"hlfir.transpose":                (*function).transpose,

		"hlfir.sum hlfir.count hlfir.dot_product":  combines("+"),
		"hlfir.matmul hlfir.matmul_transpose":      combines("+"),
		"hlfir.product":                            combines("*"),
		"hlfir.maxval":                             combines("max"),
		"hlfir.minval":                             combines("min"),
		"hlfir.any":                                combines("|"),
		"hlfir.all":                                combines("&"),
		"hlfir.maxloc hlfir.minloc":                combines("locate"),
		"hlfir.cshift hlfir.eoshift hlfir.reshape": combines("rearrange"),

		"hlfir.concat hlfir.set_length hlfir.char_trim": combines("text"),
		"hlfir.cmpchar hlfir.index hlfir.char_extremum": combines("text"),

		"hlfir.region_assign": (*function).regionAssign,
		"hlfir.where":         (*function).where,
		"hlfir.forall":        (*function).forall,
		"hlfir.forall_index":  (*function).forallIndex,
		"hlfir.forall_mask":   (*function).forallMask,
		"hlfir.exactly_once":  func(f *function, op *ir.Op) *entity { return f.yielded(op.Regions[0]) },
	}
}

func controlMeanings() map[string]meaning {
	return map[string]meaning{
		"fir.if":                 (*function).conditional,
		"fir.do_loop":            (*function).doLoop,
		"fir.iterate_while":      (*function).whileLoop,
		"fir.do_concurrent":      inlines,
		"fir.do_concurrent.loop": (*function).concurrentLoop,
		"cf.br":                  (*function).branch,
		"cf.cond_br":             (*function).conditionalBranch,
		"cf.assert":              nothing,
		"func.return":            (*function).leave,
		"fir.unreachable":        func(f *function, _ *ir.Op) *entity { f.terminate(ir.Unreachable, nil); return nil },
		"fir.dispatch":           (*function).boundCall,
		"fir.call":               (*function).procedureCall,

		"fir.select fir.select_case fir.select_rank fir.select_type": (*function).multiway,
	}
}

func openMPMeanings() map[string]meaning {
	return map[string]meaning{
		"omp.target":      (*function).target,
		"omp.target_data": (*function).targetData,
		"omp.target_enter_data omp.target_exit_data omp.target_update": (*function).dataMotion,
		// A construct reads its maps itself.
		"omp.map.info omp.map.bounds": nothing,

		"omp.teams":    forks(ir.AcrossTeams),
		"omp.parallel": forks(ir.AcrossThreads),

		"omp.distribute":        wraps(ir.AcrossTeams),
		"omp.wsloop":            wraps(ir.AcrossThreads),
		"omp.simd omp.taskloop": wraps(0),
		"omp.loop":              (*function).genericLoop,
		"omp.loop_nest":         (*function).loopNest,

		"omp.canonical_loop":                        (*function).canonicalLoop,
		"omp.new_cli omp.tile omp.unroll_heuristic": nothing,

		"omp.sections":       (*function).sections,
		"omp.workshare":      (*function).workshare,
		"omp.workdistribute": (*function).workdistribute,
		"omp.single":         (*function).single,

		"omp.master omp.masked":               (*function).master,
		"omp.critical omp.ordered.region":     (*function).critical,
		"omp.task":                            (*function).task,
		"omp.taskgroup":                       (*function).taskgroup,
		"omp.taskwait":                        (*function).taskwait,
		"omp.threadprivate":                   passes,
		"omp.cancel omp.cancellation_point":   nothing,
		"omp.barrier":                         func(f *function, _ *ir.Op) *entity { f.emit(ir.Barrier); return nil },
		"omp.flush omp.taskyield omp.ordered": nothing,

		"omp.atomic.read":    (*function).atomicRead,
		"omp.atomic.write":   (*function).atomicWrite,
		"omp.atomic.update":  (*function).atomicUpdate,
		"omp.atomic.capture": inlines,
	}
}

// nothing is for an operation with no effect, whose results no raised code needs.
func nothing(*function, *ir.Op) *entity { return nil }

func passes(f *function, op *ir.Op) *entity { return f.get(op.Operands[0]) }

func inlines(f *function, op *ir.Op) *entity {
	f.inline(op.Regions[0])
	return nil
}
