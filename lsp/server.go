// Package lsp is the language server: the protocol, position encodings and
// documents. It may import analysis/workspace, analysis and outline/source, and
// never knows how findings are computed.
package lsp

import (
	"context"
	"errors"
	"io"

	"omplens/analysis/workspace"
)

// Config is what the command line tells the server.
type Config struct {
	Version string
	Options workspace.Options // the client's initializationOptions override these
}

// Serve speaks LSP until the client sends exit or dies, or ctx is cancelled.
// By then every compiler has been stopped and every scratch file removed. The
// error is nil after an orderly shutdown and after cancellation.
func Serve(ctx context.Context, in io.Reader, out io.Writer, config Config) error {
	return errors.New("the server is not connected to the workspace yet")
}
