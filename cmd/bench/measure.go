package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"omplens/lsp/lsptest"
	"omplens/outline/source"
)

// patience bounds the wait for one version's findings.
const patience = 2 * time.Minute

type bench struct {
	omplens string
	edits   int
	project string   // the workspace folder, if any
	flags   []string // the files' own, for both sides
	scratch string
}

type measurement struct {
	lines            int
	open             time.Duration
	edits, baselines []time.Duration
	idle, busy       latencies // at rest, and right after an edit
}

// measure takes turns between the baseline and an edit, so that a change in the
// machine's load falls on both.
func (b *bench) measure(ctx context.Context, path string) (m measurement, err error) {
	if path, err = filepath.Abs(path); err != nil {
		return m, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return m, err
	}
	file, l := source.NewFile(path, string(text)), languageOf(path, b.scratch)
	m.lines = file.Lines() - 1

	// The first run only brings the compiler and the headers into memory.
	baseline, err := b.baseline(ctx, l, path)
	if err != nil {
		return m, err
	}
	client, err := b.serve(ctx, l)
	if err != nil {
		return m, err
	}
	defer func() { err = errors.Join(err, client.Close(ctx)) }()
	if m.open, err = timeVersion(ctx, client, client.Open, l.edited(file, 0), path, 0); err != nil {
		return m, err
	}
	if b.project != "" {
		indexing, cancel := context.WithTimeout(ctx, 10*patience)
		defer cancel()
		if err := client.Indexed(indexing); err != nil {
			return m, fmt.Errorf("waiting for the project's other files to be indexed: %w", err)
		}
	}
	for n := 1; n <= b.edits; n++ {
		// The server's optimiser run follows its mapping findings, and must not slow the baseline.
		time.Sleep(baseline)
		if baseline, err = b.baseline(ctx, l, path); err != nil {
			return m, err
		}
		edit, err := timeVersion(ctx, client, client.Replace, l.edited(file, n), path, n)
		if err != nil {
			return m, err
		}
		m.baselines, m.edits = append(m.baselines, baseline), append(m.edits, edit)
	}
	err = b.timeRequests(ctx, client, l, file, &m)
	return m, err
}

func (b *bench) baseline(ctx context.Context, l language, path string) (time.Duration, error) {
	args := slices.Concat(b.flags, baselineFlags, l.flags, []string{"--offload-arch=" + l.arch, path})
	start := time.Now()
	if out, err := exec.CommandContext(ctx, l.compiler, args...).CombinedOutput(); err != nil {
		return 0, fmt.Errorf("the baseline failed (give the file's flags after --): %w\n%s", err, out)
	}
	return time.Since(start), nil
}

// serve starts a server with an empty cache.
func (b *bench) serve(ctx context.Context, l language) (*lsptest.Client, error) {
	cache, err := os.MkdirTemp(b.scratch, "cache")
	if err != nil {
		return nil, err
	}
	cmd := exec.Command(b.omplens, append([]string{"serve", "--arch", l.arch, "--"}, b.flags...)...)
	cmd.Env = append(os.Environ(), "OMPLENS_CACHE="+cache, "OMPLENS_CLANG="+clang, "OMPLENS_FLANG="+flang)
	cmd.Stderr = os.Stderr
	client, err := lsptest.Start(cmd)
	if err != nil {
		return nil, err
	}
	params := &protocol.InitializeParams{}
	// As VS Code and Neovim do, it asks for a refactoring's edits only when one is chosen.
	actions := &protocol.CodeActionClientCapabilities{DataSupport: new(true)}
	actions.ResolveSupport.Properties = []string{"edit"}
	params.Capabilities.TextDocument = &protocol.TextDocumentClientCapabilities{CodeAction: actions}
	if b.project != "" {
		params.WorkspaceFolders = protocol.NewNullable([]protocol.WorkspaceFolder{{URI: uri.File(b.project)}})
		params.Capabilities.Window = &protocol.WindowClientCapabilities{WorkDoneProgress: new(true)}
	}
	if _, err := client.Initialize(ctx, params); err != nil {
		return nil, errors.Join(err, client.Disconnect())
	}
	return client, nil
}

// timeVersion sends the nth version of a file and returns how long its probe's findings took to come.
func timeVersion(ctx context.Context, client *lsptest.Client, send func(context.Context, string, string) error,
	text, path string, n int,
) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	start := time.Now()
	if err := send(ctx, path, text); err != nil {
		return 0, err
	}
	// One finding comes from the file's own rules, and the other from running the whole program.
	published, err := client.DiagnosticsWhere(ctx, path, func(p lsptest.Publication) bool {
		return slices.Contains(p.Codes(), "compile-error") || reports(p, "unused-map", "unused", n) && reports(p, "stale-host-read", "stale", n)
	})
	if err != nil || slices.Contains(published.Codes(), "compile-error") {
		return 0, errors.Join(fmt.Errorf("version %d's diagnostics lack the probe's findings: %v", n, published.Diagnostics), err)
	}
	return published.At.Sub(start), nil
}

func reports(p lsptest.Publication, rule, array string, n int) bool {
	name := regexp.MustCompile(fmt.Sprintf(`\b%s_%d\b`, array, n))
	return slices.ContainsFunc(p.Diagnostics, func(d protocol.Diagnostic) bool {
		return fmt.Sprint(d.Code) == rule && name.MatchString(fmt.Sprint(d.Message))
	})
}
