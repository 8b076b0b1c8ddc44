package flang

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omplens/device"
	"omplens/device/table"
)

// Remarks compiles a file for the device at -O2, and returns the distinct remarks on
// globalization and execution mode.
//
// The optimiser sees a kernel only if the host's table lists it, though flang emits it either
// way. So the device's own output says whether a guess at the table was right, and the host need
// not be compiled at all.
func (p *Project) Remarks(ctx context.Context, path string, buffers device.Buffers) ([]device.Remark, error) {
	c, err := p.newGraph(path, buffers).prepare(ctx)
	if err != nil {
		return nil, err
	}
	defer c.close()
	record := filepath.Join(c.dir, "remarks.yaml")
	var defined table.Table
	emit := func(t table.Table, level string) error {
		stub, err := t.Write(c.dir)
		if err != nil {
			return err
		}
		ir, err := c.invoke(ctx, device.Device, level, "-emit-llvm", "-o", "-", "-fopenmp-host-ir-file-path", stub,
			"-opt-record-file", record, "-opt-record-passes", "openmp-opt",
			"-Rpass-missed=openmp-opt") // the record alone does not make the pass look for OMP112
		defined = table.OfDevice(ir)
		return err
	}
	parents, known := p.parents.load(path)
	guess, level := c.guessTable(parents, buffers), "-O2"
	if !known {
		level = "-O0" // this run can only find the table
	}
	if err = p.inSomeVersion(c, func() error { return emit(guess, level) }); err == nil && (!known || !guess.Covers(defined)) {
		err = emit(defined, "-O2")
	}
	if err != nil {
		return nil, err
	}
	p.parents.store(path, parentsIn(defined))
	return c.readRemarks(record)
}

func parentsIn(t table.Table) []string {
	var parents []string
	for _, r := range t.Regions {
		parents = append(parents, r.Parent)
	}
	slices.Sort(parents)
	return slices.Compact(parents)
}

// maxGuess bounds the rows of a guess, beyond which a second run costs less.
const maxGuess = 20_000

// guessTable pairs each parent with each line that may begin a kernel.
func (c *compile) guessTable(parents []string, buffers device.Buffers) table.Table {
	var guess table.Table
	for path := range c.keys {
		text, _ := buffers.Read(path) // the compile reports a file that is gone
		r := table.Region{File: device.BuildID(c.compiled(path))}
		for line := range strings.Lines(text) {
			if r.Line++; !table.MayBeTarget(line) || len(guess.Regions) > maxGuess {
				continue
			}
			for _, r.Parent = range parents {
				guess.Regions = append(guess.Regions, r)
			}
		}
	}
	return guess
}

// readRemarks gives the remarks the paths and the kernel names of the real build.
func (c *compile) readRemarks(record string) ([]device.Remark, error) {
	data, err := os.ReadFile(record)
	if err != nil {
		return nil, device.CacheError(err)
	}
	remarks, err := device.ParseRemarks(string(data))
	paths := append(slices.Sorted(maps.Keys(c.keys)), c.command.File)
	for i := range remarks {
		r := &remarks[i]
		name := filepath.Base(r.File) // flang's debug information has no more
		for _, path := range paths {
			if filepath.Base(path) == name {
				r.File = path
			}
			r.Function = strings.Replace(r.Function, EntryPrefix(c.compiled(path)), EntryPrefix(path), 1)
		}
	}
	return remarks, err
}
