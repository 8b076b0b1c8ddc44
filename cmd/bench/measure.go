package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"omplens/lsp/lsptest"
	"omplens/outline/source"
)

// patience bounds the wait for one version's finding.
const patience = 2 * time.Minute

type bench struct {
	omplens string
	edits   int
	flags   []string // the files' own, for both sides
	scratch string
}

type measurement struct {
	lines            int
	open             time.Duration
	edits, baselines []time.Duration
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
	return m, nil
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
	if _, err := client.Initialize(ctx, nil); err != nil {
		return nil, errors.Join(err, client.Disconnect())
	}
	return client, nil
}

// timeVersion sends the nth version of a file and returns how long its probe's finding took to come.
func timeVersion(ctx context.Context, client *lsptest.Client, send func(context.Context, string, string) error,
	text, path string, n int,
) (time.Duration, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	start := time.Now()
	if err := send(ctx, path, text); err != nil {
		return 0, err
	}
	published, err := client.Diagnostics(ctx, path)
	if err != nil {
		return 0, err
	}
	var messages []string
	for _, d := range published.Diagnostics {
		messages = append(messages, fmt.Sprint(d.Message))
	}
	if all := strings.Join(messages, "\n"); !strings.Contains(all, fmt.Sprint("unused_", n)) {
		return 0, fmt.Errorf("version %d's diagnostics lack the probe's finding:\n%s", n, all)
	}
	return published.At.Sub(start), nil
}
