package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"omplens/analysis/workspace"
)

// outliner holds the outline command's own flags.
type outliner struct {
	kernel string
	emit   *choice
	dir    string
}

var extensions = map[string]string{"signature": ".txt", "json": ".json", "mlir": ".mlir", "llvm": ".ll"}

func outlineCommand() *cobra.Command {
	o := outliner{emit: oneOf("signature", "json", "mlir", "llvm")}
	cmd := compiling(&cobra.Command{
		Use:     "outline FILE [--kernel NAME|LINE] [--emit FORM] [-o DIR]",
		Short:   "Show each target region of a file as a standalone kernel",
		Example: "  omplens outline heat.c\n  omplens outline heat.c --kernel 14 --emit llvm | opt -O2 -S\n  omplens outline heat.f90 --emit mlir -o kernels",
	}, o.run)
	cmd.Flags().StringVar(&o.kernel, "kernel", "", "only the kernels with this `name`, entry or parent function, or at this line")
	cmd.Flags().Var(o.emit, "emit", "the form to show")
	cmd.Flags().StringVarP(&o.dir, "output", "o", "", "write one file for each kernel in this `folder`")
	return cmd
}

func (o *outliner) run(cmd *cobra.Command, options workspace.Options, args []string) error {
	if len(args) != 1 {
		return usageError(cmd, "outline takes one file")
	}
	path, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	w, err := workspace.New(options)
	if err != nil {
		return err
	}
	defer closeWorkspace(w)
	outline, err := w.Outline(cmd.Context(), path)
	if err != nil {
		return err
	}
	if o.emit.value == "signature" || o.emit.value == "json" {
		if err := outline.AddCopies(cmd.Context()); err != nil {
			return err
		}
	}
	cmd.PrintErr(findingsAsText(outline.Findings, outline.Sources))

	files := outputFiles(path, outline.Kernels)
	kernels, err := selectKernels(outline.Kernels, path, o.kernel)
	switch {
	case len(outline.Kernels) == 0 && outline.Incomplete() && err != nil:
		return failed
	case err != nil:
		return err
	case len(kernels) == 0 && !outline.Incomplete():
		cmd.PrintErrln(printable(args[0]), "has no target region")
	}
	if o.dir == "" {
		err = o.print(cmd.Context(), cmd.OutOrStdout(), kernels)
	} else {
		err = o.save(cmd.Context(), cmd.OutOrStdout(), kernels, files)
	}
	if err != nil {
		return err
	}
	return verdict(&outline.Report)
}

func (o *outliner) print(ctx context.Context, out io.Writer, kernels []*workspace.Kernel) error {
	form := workspace.Form(o.emit.value)
	switch {
	case o.emit.value == "json":
		return writeJSON(out, kernelsAsJSON(kernels))
	case form == workspace.LLVM && len(kernels) > 1:
		return fmt.Errorf("LLVM's tools read one module at a time, so choose a kernel with --kernel, or write them all with -o DIR%s",
			kernelList(kernels))
	}

	separator := "\n"
	if form == workspace.MLIR {
		separator = "\n// -----\n\n" // where MLIR's --split-input-file cuts
	}
	texts := make([]string, len(kernels))
	for i, k := range kernels {
		text, err := k.Render(ctx, form)
		if err != nil {
			return fmt.Errorf("kernel %s: %w", k.Signature.Name, err)
		}
		if texts[i] = text; form == workspace.Signature {
			texts[i] = printableLines(text)
		}
	}
	_, err := io.WriteString(out, strings.Join(texts, separator))
	return err
}

// save writes each kernel's file and prints its path. A kernel that fails does not stop the others.
func (o *outliner) save(ctx context.Context, out io.Writer, kernels []*workspace.Kernel, files map[*workspace.Kernel]string) error {
	if err := os.MkdirAll(o.dir, 0o777); err != nil {
		return fmt.Errorf("%w; give -o a folder that you can write in", err)
	}
	var failures []error
	for _, k := range kernels {
		path := filepath.Join(o.dir, files[k]+extensions[o.emit.value])
		var text strings.Builder
		err := o.print(ctx, &text, []*workspace.Kernel{k})
		if err == nil {
			err = os.WriteFile(path, []byte(text.String()), 0o666)
		}
		if err == nil {
			_, err = fmt.Fprintln(out, printable(path))
		}
		failures = append(failures, err)
	}
	return errors.Join(failures...)
}
