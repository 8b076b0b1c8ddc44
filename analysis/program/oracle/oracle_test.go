package oracle_test

import (
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"omplens/analysis/program/oracle"
	"omplens/device"
	"omplens/device/devicetest"
)

var (
	count = flag.Int("programs", 100, "how many random programs to run")
	seed  = flag.Uint64("seed", 1, "the series that they come from")
	// Unknown means silent, so there is then no bar for copies or for wrong programs.
	unknownLength = flag.Bool("unknown-length", false, "hide the length of arrays from the analysis, and fail only on false errors")
)

const (
	batchSize   = 50
	leastCaught = 95 // percent of the wrong programs
)

// transfer is one copy, by the directive at a line.
type transfer struct {
	line     int
	toDevice bool
	bytes    int64
}

// byDirective keeps the order of directives, but not that of one directive's copies,
// which OpenMP leaves open. Copies that follow each other from one line are one group.
func byDirective(copies []transfer) []string {
	var groups, group []string
	for i, c := range copies {
		group = append(group, fmt.Sprint(map[bool]string{true: "to ", false: "from "}[c.toDevice], c.bytes))
		if i+1 == len(copies) || copies[i+1].line != c.line {
			slices.Sort(group)
			groups, group = append(groups, fmt.Sprintf("line %d: %s", c.line, strings.Join(group, ", "))), nil
		}
	}
	return groups
}

// trial is all that is known of one program.
type trial struct {
	oracle.Program
	index            int
	plain, offloaded run
	copies           []transfer
	predicted        prediction
}

func (tr trial) String() string {
	return fmt.Sprintf("program %d of seed %d, %s %s\n%s", tr.index, *seed, tr.Label, tr.Fault, listing(tr.Program))
}

// listing returns a program with line numbers, in a form that still compiles.
func listing(p oracle.Program) string {
	var text string
	for i, line := range slices.Collect(strings.Lines(oracle.Header + p.Source(""))) {
		text += fmt.Sprintf("/*%3d*/ %s", i+1, line)
	}
	return text
}

type share struct{ good, of int }

func (s *share) add(good bool) {
	if s.of++; good {
		s.good++
	}
}

func (s share) String() string { return fmt.Sprintf("%d of %d", s.good, s.of) }

type score struct {
	sync.Mutex
	traces, quiet, caught, hidden share
	copies                        int
	faults                        map[string]share
}

func TestAnalysisAgreesWithTheRuntime(t *testing.T) {
	tools := devicetest.Toolchain(t, device.Options{})
	s := &score{faults: map[string]share{}}
	t.Run("programs", func(t *testing.T) {
		for first := 0; first < *count; first += batchSize {
			t.Run(fmt.Sprint(first), func(t *testing.T) {
				t.Parallel()
				for _, tr := range runTrials(t, tools, first, min(first+batchSize, *count)) {
					s.judge(t, tr)
				}
			})
		}
	})
	t.Logf("finished programs whose copies were predicted: %v (%d copies)", s.traces, s.copies)
	t.Logf("correct programs with no error: %v", s.quiet)
	t.Logf("wrong programs with an error: %v", s.caught)
	t.Logf("programs with a hidden fault and an error: %v", s.hidden)
	for _, fault := range slices.Sorted(maps.Keys(s.faults)) {
		t.Logf("  %s: %v", fault, s.faults[fault])
	}
	if 100*s.caught.good < leastCaught*s.caught.of && !*unknownLength {
		t.Errorf("only %v wrong programs get an error, which is under %d%%", s.caught, leastCaught)
	}
}

func runTrials(t *testing.T, tools *device.Toolchain, first, end int) []trial {
	var programs []oracle.Program
	for i := first; i < end; i++ {
		p := oracle.Generate(*seed, i)
		if *unknownLength {
			p = p.WithUnknownLength()
		}
		programs = append(programs, p)
	}
	b := newBatch(t, programs)
	plain, offloaded, predicted := b.execute(t), b.offload(t), b.analyse(t, tools)
	var trials []trial
	for i, p := range programs {
		trials = append(trials, trial{p, first + i, plain[i], offloaded[i], offloaded[i].copies(b.offsets[i]), predicted[i]})
	}
	return trials
}

func (s *score) judge(t *testing.T, tr trial) {
	s.Lock()
	defer s.Unlock()
	if tr.Label == oracle.Hidden {
		s.judgeFault(t, tr, &s.hidden)
		return
	}
	wrong := tr.offloaded.aborted || tr.offloaded.result != tr.plain.result
	if tr.plain.result == "" || tr.offloaded.crashed || wrong != (tr.Label == oracle.Wrong) {
		t.Errorf("the generator's model departs from the runtime on %v\nWithout offloading: %s\nWith it:\n%s", tr, tr.plain.output, tr.offloaded.output)
		return
	}
	if wrong {
		s.judgeFault(t, tr, &s.caught)
	} else if s.quiet.add(tr.predicted.errors == nil); tr.predicted.errors != nil {
		t.Errorf("false errors in %v%s", tr, strings.Join(tr.predicted.errors, "\n"))
	}
	if !tr.offloaded.aborted && !*unknownLength {
		diff := cmp.Diff(byDirective(tr.copies), byDirective(tr.predicted.copies))
		s.copies += len(tr.copies)
		if s.traces.add(diff == ""); diff != "" {
			t.Errorf("wrong copies for %v(-runtime +predicted):\n%s", tr, diff)
		}
	}
}

func (s *score) judgeFault(t *testing.T, tr trial, total *share) {
	caught, kind := tr.predicted.errors != nil, s.faults[tr.Fault]
	total.add(caught)
	kind.add(caught)
	s.faults[tr.Fault] = kind
	if !caught {
		t.Logf("no error in %v", tr)
	}
}
