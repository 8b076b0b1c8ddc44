package main

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omplens/analysis/workspace"
)

// compiling completes a command that compiles: it adds the flags that say how,
// and calls run with them and with the arguments before "--".
func compiling(cmd *cobra.Command, run func(*cobra.Command, workspace.Options, []string) error) *cobra.Command {
	var options workspace.Options
	cmd.Flags().StringVarP(&options.BuildDir, "build", "p", "", "the `folder` that holds compile_commands.json (default: searched for)")
	cmd.Flags().StringVar(&options.Arch, "arch", "", "the `GPU`, such as sm_80 or gfx90a, or host (default: the build's, or else sm_80)")
	cmd.Use += " [-p BUILD] [--arch GPU] [-- COMPILER-FLAGS...]"
	cmd.DisableFlagsInUseLine = true
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if dash := cmd.ArgsLenAtDash(); dash >= 0 {
			args, options.Flags = args[:dash], args[dash:]
		}
		return run(cmd, options, args)
	}
	return cmd
}

// choice is the value of a flag that takes one of a few words.
type choice struct {
	value   string
	allowed []string
}

// oneOf returns a choice whose default is the first word.
func oneOf(allowed ...string) *choice { return &choice{allowed[0], allowed} }

func (c *choice) String() string { return c.value }

func (c *choice) Type() string { return strings.Join(c.allowed, "|") }

func (c *choice) Set(value string) error {
	if !slices.Contains(c.allowed, value) {
		return fmt.Errorf("choose one of %s", strings.Join(c.allowed, ", "))
	}
	c.value = value
	return nil
}
