// Package flang compiles Fortran to HLFIR for the host and the device, and builds the module
// files that this needs in the private cache. It imports only packages device and database.
package flang

import (
	"context"
	"errors"

	"omplens/device"
	"omplens/device/database"
)

// A Project is a set of Fortran files that may use each other's modules. It is safe for
// concurrent use.
type Project struct{}

// NewProject returns the project of a database, which may be empty. A module's source is
// looked for in the database's files, beside the file that uses it, in that file's include
// folders and then under the roots. It does no work yet.
func NewProject(tools *device.Toolchain, db *database.Database, roots ...string) *Project {
	return &Project{}
}

// SetEdited says whether files of the project are open in an editor. If so, compilers are
// started after each compile, ready for the next.
func (p *Project) SetEdited(edited bool) {}

// A Result is the HLFIR of a file, in MLIR's generic syntax with locations in the user's files.
type Result struct {
	Host, Device string
	FixedForm    bool
	Files        []string // the file, its includes and the sources of all modules below it, sorted
}

// Compile compiles a file for both sides. Its errors include *device.CompileError (which may
// lie in a module's source), *MissingModuleError, *CycleError and *UnimplementedError. The
// result is never nil: after an error it holds FixedForm and Files alone.
func (p *Project) Compile(ctx context.Context, file string, buffers device.Buffers) (*Result, error) {
	return &Result{}, errors.ErrUnsupported
}

// Preprocess returns the host's preprocessed text, with line markers that hold absolute paths.
func (p *Project) Preprocess(ctx context.Context, file string, buffers device.Buffers) (string, error) {
	return "", errors.ErrUnsupported
}

// Remarks compiles a file for the device at -O2, and returns the distinct remarks on
// globalization and execution mode.
func (p *Project) Remarks(ctx context.Context, file string, buffers device.Buffers) ([]device.Remark, error) {
	return nil, errors.ErrUnsupported
}

// Lower turns a device module in MLIR into unoptimised LLVM text for arch.
func Lower(ctx context.Context, tools *device.Toolchain, module, arch string) (string, error) {
	return "", errors.ErrUnsupported
}

// Generic turns the MLIR text of the file at path into generic syntax with locations.
func Generic(ctx context.Context, tools *device.Toolchain, path, text string) (string, error) {
	return "", errors.ErrUnsupported
}

// EntryPrefix returns how the real build's names begin for the kernels written in a file:
// "__omp_offloading_<device>_<inode>_". The parent's symbol and "_l<line>" follow.
func EntryPrefix(file string) string { return "" }
