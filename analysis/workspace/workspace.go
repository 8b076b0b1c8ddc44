// Package workspace is the one engine behind the server and the commands. It
// compiles a translation unit, raises it, runs the rules and renders kernels.
//
// It alone imports both device and outline, and it knows nothing of LSP. Paths
// that it returns are absolute.
package workspace

import (
	"context"
	"errors"

	"omplens/analysis"
	"omplens/outline/source"
)

// Options are the user's own settings. The zero value is a good default.
type Options struct {
	Arch     string   // the GPU, such as sm_80; overrides the build's
	BuildDir string   // the folder of the compile database; searched for if empty
	Flags    []string // added to every file's flags
	Clang    string   // the compilers to run; found on PATH if empty
	Flang    string
}

// Workspace analyses files. It is safe for concurrent use.
type Workspace struct{}

var errUnconnected = errors.New("the workspace is not connected to the compilers yet")

// New returns a workspace, which the caller must close.
func New(Options) (*Workspace, error) { return &Workspace{}, nil }

// Close removes the workspace's scratch files.
func (w *Workspace) Close() error { return nil }

// Report is the outcome of Check.
type Report struct {
	Files    []string           // the translation units that were checked, sorted
	Kernels  int                // how many kernels they hold
	Findings []analysis.Finding // sorted by place; a header's appear once
	Sources  source.Reader      // the text that the findings point into
}

// Incomplete reports whether something could not be compiled or analysed.
func (r *Report) Incomplete() bool { return false }

// Check analyses files and folders as they are on disk. A file that cannot be
// analysed gives a finding; the error is for a bad path or a cancelled context.
func (w *Workspace) Check(ctx context.Context, paths []string) (*Report, error) {
	return nil, errUnconnected
}

// Form is a way to show a kernel.
type Form string

// The forms of a kernel.
const (
	Signature Form = "signature"
	MLIR      Form = "mlir"
	LLVM      Form = "llvm"
)

// Kernel is one target region, ready to be rendered.
type Kernel struct {
	Signature analysis.Signature
}

// Render returns the kernel's text in one form.
func (k *Kernel) Render(ctx context.Context, form Form) (string, error) { return "", errUnconnected }

// Outline is the outcome of outlining one file.
type Outline struct {
	Kernels []*Kernel // in source order
	// Report holds only compile-error and not-analysed findings, which say why
	// some kernels, or all, are missing.
	Report
}

// Outline returns the kernels of a source file, a header or a FILE.mlir. They
// can be rendered until the workspace is closed.
func (w *Workspace) Outline(ctx context.Context, path string) (*Outline, error) {
	return nil, errUnconnected
}
