package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"omplens/analysis"
	"omplens/analysis/rules"
)

// explainCommand has a subcommand for each rule, which gives rules cobra's
// suggestions and shell completion.
func explainCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:                        "explain [RULE]",
		Short:                      "Describe a rule, or list them all",
		DisableFlagsInUseLine:      true,
		SuggestionsMinimumDistance: 3,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) > 0 {
				return unknownRule(args[0], cmd.SuggestionsFor(args[0]))
			}
			_, err := io.WriteString(cmd.OutOrStdout(), ruleList())
			return err
		},
	}
	for _, rule := range rules.All {
		cmd.AddCommand(ruleCommand(rule))
	}
	return cmd
}

func ruleCommand(rule *analysis.Rule) *cobra.Command {
	return &cobra.Command{
		Use:        rule.Name,
		Short:      rule.Summary,
		SuggestFor: strings.Split(rule.Name, "-"),
		Args:       cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), strings.TrimSpace(rule.Doc))
			return err
		},
	}
}

func ruleList() string {
	width := 0
	for _, rule := range rules.All {
		width = max(width, len(rule.Name))
	}
	var list strings.Builder
	for _, rule := range rules.All {
		fmt.Fprintf(&list, "%-*s  %-11s  %s\n", width, rule.Name, rule.Severity, rule.Summary)
	}
	return list.String()
}

func unknownRule(name string, similar []string) error {
	if len(similar) == 0 {
		return fmt.Errorf("there is no rule %q; \"omplens explain\" lists them", name)
	}
	return fmt.Errorf("there is no rule %q; did you mean %s?", name, strings.Join(slices.Compact(similar), " or "))
}
