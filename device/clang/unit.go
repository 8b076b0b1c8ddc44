// Package clang compiles C and C++ for the host and the device, fast enough to follow typing.
// It imports only packages device and database.
package clang

import (
	"context"
	"errors"

	"omplens/device"
	"omplens/device/database"
)

// A Unit is one translation unit. It is safe for concurrent use; its compiles take turns.
type Unit struct{}

// NewUnit returns the unit of a command. It does no work yet.
func NewUnit(tools *device.Toolchain, command database.Command) *Unit { return &Unit{} }

// SetEdited says whether the unit is open in an editor. After each compile of an edited unit,
// its preamble is built in the background if need be, and compilers are started for the next.
func (u *Unit) SetEdited(edited bool) {}

// Wait returns when the background work that the last compile started is done.
func (u *Unit) Wait(ctx context.Context) error { return nil }

// Close stops the unit's background work and removes its files.
func (u *Unit) Close() {}

// A Result is the unoptimised LLVM text of a unit. Kernels have the names of the real build,
// and debug information names the user's files, whether or not they were saved.
type Result struct {
	Host    string   // with full debug information
	Device  string   // with line tables
	Kernels []Kernel // in the host's order
	Files   []string // the files whose change calls for a new compile, sorted; no system headers
}

// A Kernel is one target region that the host launches.
type Kernel struct {
	Entry  string // __omp_offloading_...
	Parent string // mangled
	Line   int
}

// Compile compiles the unit for both sides. Source that the compiler rejects gives a
// *device.CompileError, and a cancelled ctx its own error. The result is never nil: after an
// error it holds Files alone.
func (u *Unit) Compile(ctx context.Context, buffers device.Buffers) (*Result, error) {
	return &Result{}, errors.ErrUnsupported
}

// Preprocess returns the host's preprocessed text, with line markers that hold absolute paths.
func (u *Unit) Preprocess(ctx context.Context, buffers device.Buffers) (string, error) {
	return "", errors.ErrUnsupported
}

// Remarks optimises a device module as the build would, and returns the distinct remarks on
// globalization and execution mode.
func (u *Unit) Remarks(ctx context.Context, deviceIR string) ([]device.Remark, error) {
	return nil, errors.ErrUnsupported
}
