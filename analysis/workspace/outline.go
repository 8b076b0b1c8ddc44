package workspace

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omplens/analysis"
	"omplens/outline"
	"omplens/outline/ir/mlir"
)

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

	unit   *sync.Mutex // the kernels of a file share IR that is read on demand
	region func() outline.Region
	llvm   func(ctx context.Context, region outline.Region) (string, error)
}

// Render returns the kernel's text in one form.
func (k *Kernel) Render(ctx context.Context, form Form) (text string, err error) {
	k.unit.Lock()
	defer k.unit.Unlock()
	err = protect(func() error {
		switch form {
		case Signature:
			text = k.Signature.String()
		case MLIR:
			text = mlir.Print(outline.Outline(k.region()))
		case LLVM:
			text, err = k.llvm(ctx, k.region())
		default:
			err = fmt.Errorf("there is no form %q: use signature, mlir or llvm", form)
		}
		return err
	})
	return text, err
}

// Outline is the outcome of outlining one file.
type Outline struct {
	Kernels []*Kernel // in source order
	// Report holds only compile-error and not-analysed findings, which say why
	// some kernels, or all, are missing.
	Report

	selection *selection // nil for MLIR
}

// Outline returns the kernels of a source file, a header or a FILE.mlir. They
// can be rendered until the workspace is closed.
func (w *Workspace) Outline(ctx context.Context, path string) (*Outline, error) {
	files, _, err := classify([]string{path})
	switch {
	case err != nil:
		return nil, err
	case len(files) == 0:
		return nil, fmt.Errorf("%s is a folder: name one file", path)
	case strings.EqualFold(filepath.Ext(path), ".mlir"):
		return w.outlineMLIR(ctx, files[0])
	}
	s, err := w.selectFiles(files)
	if err != nil {
		return nil, err
	}
	o := &Outline{selection: s}
	results := o.add(ctx, s.sorted()[0])
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	o.Report = *s.report(results)
	o.Files = s.files()
	return o, nil
}

// add outlines a job's unit, and by itself each header that the main file turns out not to include.
func (o *Outline) add(ctx context.Context, j *job) []result {
	w := o.selection.w
	c := w.compilerOf(j.target, false)
	defer c.close()
	p := w.newPass(ctx, j.main(), c, nil)
	j.summary = p.summarise(j.target)
	p.unfold()
	gaps := p.gaps()
	if p.err == nil {
		// The optimiser has the last word on each kernel's mode.
		if err := protect(func() error { return p.optimise(ctx) }); err != nil {
			gaps = append(gaps, p.optimiserFailure(err)...)
		}
		o.Kernels = append(o.Kernels, p.kernels(j.asksFor, o.selection.names)...)
	}
	j.mapping = p.result(gaps)
	results := []result{j.mapping.only(j.asksFor)}
	for _, header := range j.headers {
		if p.misses(header) {
			alone := o.selection.add(j.alone(header))
			alone.whole = true
			results = append(results, o.add(ctx, alone)...)
		}
	}
	return results
}

// AddCopies runs the file's program, to tell each kernel's signature what its parameters copy.
// That takes the index of the file's project, and the error is that of a cancelled context.
func (o *Outline) AddCopies(ctx context.Context) error {
	s := o.selection
	if s == nil || len(o.Kernels) == 0 {
		return nil
	}
	s.addGroups()
	if s.analyse(ctx); ctx.Err() != nil {
		return ctx.Err()
	}
	programs, _ := s.checkPrograms(ctx)
	for _, r := range programs {
		for _, k := range o.Kernels {
			k.Signature = k.Signature.With(r.transfers)
		}
	}
	return ctx.Err()
}

func (p *pass) kernels(wanted func(resolved string) bool, names spellings) []*Kernel {
	var kernels []*Kernel
	unit := new(sync.Mutex)
	for _, kernel := range p.file.Kernels {
		s := kernel.Signature
		resolved := realPath(s.Range.File)
		if !wanted(resolved) {
			continue
		}
		s.Range.File, s.Parameters = names.of(resolved), slices.Clone(s.Parameters)
		for i, parameter := range s.Parameters {
			s.Parameters[i].Range.File = realPath(parameter.Range.File) // as transfers have it
		}
		kernels = append(kernels, &Kernel{Signature: s, unit: unit, llvm: p.raised.llvm, region: func() outline.Region {
			region := outline.Region{Name: s.Name, Parent: s.Parent, Entry: s.Entry, Directive: s.Construct, Range: s.Range}
			p.raised.locate(kernel, &region)
			return region
		}})
	}
	return kernels
}
