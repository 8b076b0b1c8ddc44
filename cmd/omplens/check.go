package main

import (
	"context"
	"errors"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"omplens/analysis"
	"omplens/analysis/workspace"
)

func checkCommand() *cobra.Command {
	format := oneOf("text", "json")
	cmd := compiling(&cobra.Command{
		Use:   "check [PATH...] [--format text|json]",
		Short: "Report the problems in files and folders",
		Long: `Report the problems in files and folders, by default the working folder.

The exit status is 0 with no error or warning, 1 with some, and 2 when
something could not be compiled or analysed, or a .omplens.toml is wrong.`,
		Example: "  omplens check src -p build\n  omplens check heat.c --arch gfx90a -- -Iinclude -DN=100",
	}, func(cmd *cobra.Command, options workspace.Options, paths []string) error {
		report, err := check(cmd.Context(), options, paths)
		cmd.PrintErr(findingsAsText(report.Problems, report.Sources))
		var unwritten error
		if format.value == "json" {
			unwritten = writeJSON(cmd.OutOrStdout(), reportAsJSON(report, err))
		} else if err == nil {
			_, unwritten = io.WriteString(cmd.OutOrStdout(), findingsAsText(report.Findings, report.Sources)+summary(report))
		}
		if err := errors.Join(err, unwritten); err != nil {
			return err
		}
		return verdict(report)
	})
	cmd.Flags().Var(format, "format", "how to print the report")
	return cmd
}

// check returns an empty report with an error.
func check(ctx context.Context, options workspace.Options, paths []string) (*workspace.Report, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	w, err := workspace.New(options)
	if err != nil {
		return &workspace.Report{}, err
	}
	defer closeWorkspace(w)
	report, err := w.Check(ctx, paths)
	if err != nil {
		return &workspace.Report{}, err
	}
	return report, nil
}

// closeWorkspace only complains of a failure, which takes nothing from the results.
func closeWorkspace(w *workspace.Workspace) {
	if err := w.Close(); err != nil {
		complain(err)
	}
}

func verdict(report *workspace.Report) error {
	switch {
	case report.Incomplete() || len(report.Problems) > 0:
		return failed
	case slices.ContainsFunc(report.Findings, func(f analysis.Finding) bool { return f.Severity <= analysis.Warning }):
		return found
	}
	return nil
}
