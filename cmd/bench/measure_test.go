package main

import (
	"os/exec"
	"path/filepath"
	"testing"
	"time"
)

// The times are not judged, only that each edit brings its own finding.
func TestMeasuresEachLanguage(t *testing.T) {
	b := bench{omplens: filepath.Join(t.TempDir(), "omplens"), edits: 1, scratch: t.TempDir()}
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-o", b.omplens, "../omplens").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	files, err := generate(b.scratch, sizes[:1])
	if err != nil || len(files) != 3 {
		t.Fatalf("generated %q: %v", files, err)
	}
	for _, file := range files {
		t.Run(filepath.Base(file), func(t *testing.T) {
			t.Parallel()
			if m, err := b.measure(t.Context(), file); err != nil || len(m.edits) != 1 || len(m.baselines) != 1 || len(m.busy["hover"]) != rounds {
				t.Errorf("measured %+v: %v", m, err)
			}
		})
	}
}

func TestMedian(t *testing.T) {
	if odd, even := median([]time.Duration{9, 1, 4}), median([]time.Duration{9, 1, 4, 6}); odd != 4 || even != 5 {
		t.Errorf("got %d and %d, want 4 and 5", odd, even)
	}
}

func TestPercentile(t *testing.T) {
	var times []time.Duration
	for n := range time.Duration(40) {
		times = append(times, 40-n)
	}
	if many, one := percentile95(times), percentile95(times[:1]); many != 38 || one != 40 {
		t.Errorf("got %d and %d, want 38 and 40", many, one)
	}
}
