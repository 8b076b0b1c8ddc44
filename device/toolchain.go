package device

import (
	"context"
	"errors"
	"time"
)

// Options are the user's own settings. The zero value is the default.
type Options struct {
	Clang     string        // a path or a name on PATH; else OMPLENS_CLANG; else the newest on PATH
	Flang     string        // likewise, with OMPLENS_FLANG
	Cache     string        // the cache folder; else OMPLENS_CACHE; else omplens in the user's cache folder
	Timeout   time.Duration // for one process
	MaxOutput int           // bytes that one process may print
}

// A Toolchain finds and runs the compilers. It is safe for concurrent use.
type Toolchain struct{ options Options }

// New returns a toolchain. It looks for nothing and writes nothing until a tool is needed.
func New(o Options) *Toolchain { return &Toolchain{options: o} }

// Close kills the processes that still run and removes the scratch files.
func (t *Toolchain) Close() error { return nil }

// A Tool is an installed program.
type Tool struct {
	Path    string
	Version string // such as "22.1.8"
	Major   int
}

// Clang returns the C and C++ compiler, or a *NotFoundError or *TooOldError.
func (t *Toolchain) Clang(ctx context.Context) (Tool, error) { return Tool{}, errors.ErrUnsupported }

// Flang returns the Fortran compiler, or a *NotFoundError or *TooOldError.
func (t *Toolchain) Flang(ctx context.Context) (Tool, error) { return Tool{}, errors.ErrUnsupported }

// A Remark is one verdict of LLVM's OpenMP optimiser.
type Remark struct {
	ID       string // such as "OMP112"
	Function string // mangled
	Position
	Message string
}
