// Package library says what the functions of the standard libraries do, so that
// the analysis need not see their bodies. It imports no other package of ours.
package library

import "strings"

// Effect is what a function does to memory and to threads.
type Effect uint8

// The effects.
const (
	Unknown      Effect = iota
	Pure                // touches no memory of the program's
	Reads               // reads what its arguments point to, and keeps nothing
	Writes              // writes what its arguments point to, and keeps nothing
	Allocates           // returns new memory
	Frees               // ends the life of what its first argument points to
	Stops               // ends the program
	ThreadNumber        // tells the threads of a team apart
	TeamNumber          // tells the teams apart
	Locks
	Unlocks
)

// Function is a library function.
type Function struct {
	Effect Effect
}

// math lists C's math functions for double. Those for float and long double add f and l.
const math = `acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh cospi erf erfc exp exp10 exp2 expm1
	fabs fdim floor fma fmax fmin fmod hypot ilogb j0 j1 jn ldexp lgamma llrint llround log log10 log1p log2 logb lrint
	lround nearbyint nextafter pow remainder rint round rsqrt scalbln scalbn sin sinh sinpi sqrt tan tanh tgamma trunc
	y0 y1 yn cabs cacos cacosh carg casin casinh catan catanh ccos ccosh cexp clog conj cpow cproj csin csinh csqrt ctan ctanh`

var functions = func() map[string]Function {
	table := map[string]Function{}
	add := func(effect Effect, names string, suffixes ...string) {
		for _, name := range strings.Fields(names) {
			for _, suffix := range append(suffixes, "") {
				table[name+suffix] = Function{Effect: effect}
			}
		}
	}
	add(Pure, math, "f", "l")
	add(Writes, "frexp modf remquo sincos", "f", "l")
	add(Pure, `abs labs llabs isnan isinf finite __isnan __isinf __finite __mulsc3 __muldc3 __divsc3 __divdc3 putchar`)
	add(Pure, `omp_get_num_threads omp_get_num_teams omp_get_max_threads omp_get_max_teams omp_get_thread_limit
		omp_get_teams_thread_limit omp_get_num_procs omp_get_level omp_get_active_level omp_in_parallel omp_get_team_size
		omp_is_initial_device omp_get_device_num omp_get_default_device omp_get_initial_device omp_get_num_devices
		omp_get_wtime omp_get_wtick omp_set_num_threads omp_get_dynamic omp_set_dynamic omp_init_lock omp_destroy_lock
		omp_init_nest_lock omp_destroy_nest_lock`, "_")
	add(ThreadNumber, "omp_get_thread_num omp_get_ancestor_thread_num", "_")
	add(TeamNumber, "omp_get_team_num", "_")
	add(Locks, "omp_set_lock omp_set_nest_lock omp_test_lock omp_test_nest_lock", "_")
	add(Unlocks, "omp_unset_lock omp_unset_nest_lock", "_")
	add(Reads, "printf vprintf __llvm_omp_vprintf puts strlen strcmp strncmp memcmp")
	add(Allocates, "malloc calloc aligned_alloc omp_alloc omp_aligned_alloc omp_calloc __kmpc_alloc __kmpc_aligned_alloc _Znwm _Znam")
	add(Frees, "free omp_free __kmpc_free _ZdlPv _ZdaPv _ZdlPvm _ZdaPvm")
	add(Stops, "abort exit __assert_fail llvm.trap llvm.debugtrap")
	return table
}()

// Lookup returns the function that has this symbol. Its effect is Unknown if there is none.
func Lookup(symbol string) Function {
	// The OpenMP headers give some routines a variant for the device.
	symbol, _, _ = strings.Cut(symbol, "$ompvariant")
	switch {
	case strings.HasPrefix(symbol, "_FortranAio"): // raising passes these the values, never the variables
		return Function{Effect: Reads}
	case strings.HasPrefix(symbol, "_FortranAStopStatement") || symbol == "_FortranAReportFatalUserError":
		return Function{Effect: Stops}
	}
	return functions[symbol]
}
