// Command bench times an edit's diagnostics, over LSP, beside the compile that
// shows the compiler's own remarks. docs/performance.md gives the method.
//
// It sees omplens only as a process, and imports only the LSP test client and
// what it needs to find a directive.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"time"
)

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() error {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()

	var b bench
	flag.StringVar(&b.omplens, "omplens", filepath.Join(filepath.Dir(os.Args[0]), "omplens"), "the `program` to measure")
	flag.IntVar(&b.edits, "edits", 9, "how many edits to time in each file")
	flag.Func("project", "the `folder` of a program of several files, which is indexed before the edits", func(dir string) (err error) {
		b.project, err = filepath.Abs(dir)
		return err
	})
	args := os.Args[1:]
	if dash := slices.Index(args, "--"); dash >= 0 {
		args, b.flags = args[:dash], args[dash+1:]
	}
	_ = flag.CommandLine.Parse(args) // it exits on an error
	if b.edits < 1 {
		return errors.New("-edits must be at least 1")
	}

	var err error
	if b.scratch, err = os.MkdirTemp("", "omplens-bench"); err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(b.scratch) }()
	files := flag.Args()
	if len(files) == 0 {
		if files, err = generate(b.scratch, sizes); err != nil {
			return err
		}
	}
	return b.report(ctx, files)
}

// report prints a row for each file as soon as it is measured.
func (b *bench) report(ctx context.Context, files []string) error {
	const row = "%-24s %6v %10s %10s %18s %10s %7s\n"
	fmt.Printf("Medians of %d edits on %d cores, in ms.\n\n", b.edits, runtime.NumCPU())
	fmt.Printf(row, "file", "lines", "open", "edit", "(least-most)", "baseline", "ratio")
	var failures []error
	var requestRows string
	for _, file := range files {
		m, err := b.measure(ctx, file)
		if err != nil {
			failures = append(failures, fmt.Errorf("%s: %w", file, err))
			continue
		}
		edit, baseline := median(m.edits), median(m.baselines)
		fmt.Printf(row, filepath.Base(file), m.lines, ms(m.open), ms(edit),
			fmt.Sprintf("(%s-%s)", ms(slices.Min(m.edits)), ms(slices.Max(m.edits))),
			ms(baseline), fmt.Sprintf("%.1fx", baseline.Seconds()/edit.Seconds()))
		requestRows += m.requestRow(filepath.Base(file))
	}
	fmt.Printf("\n95th percentiles of %d requests each, at rest / right after an edit, in ms.\n\n", b.edits*rounds)
	fmt.Printf(requestRow, "file", "hover", "hints", "lenses", "actions")
	fmt.Print(requestRows)
	return errors.Join(failures...)
}

func median(times []time.Duration) time.Duration {
	sorted := slices.Sorted(slices.Values(times))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

func ms(d time.Duration) string { return fmt.Sprintf("%.0f", d.Seconds()*1000) }
