package main

import (
	"github.com/spf13/cobra"

	"omplens/analysis/workspace"
	"omplens/lsp"
)

func serveCommand() *cobra.Command {
	cmd := compiling(&cobra.Command{
		Use:   "serve",
		Short: "Run the language server on standard input and output",
	}, serve)
	cmd.Flags().Bool("stdio", true, "accepted because some editors pass it")
	return cmd
}

func serve(cmd *cobra.Command, options workspace.Options, args []string) error {
	if len(args) > 0 {
		return usageError(cmd, "serve takes its files from the editor, not from arguments")
	}
	err := lsp.Serve(cmd.Context(), cmd.InOrStdin(), cmd.OutOrStdout(), lsp.Config{Version: version(), Options: options})
	if err != nil {
		complain(err)
		return status(1) // as the protocol asks of a server that was not shut down
	}
	return nil
}
