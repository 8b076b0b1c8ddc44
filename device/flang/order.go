package flang

import (
	"context"
	"maps"
	"slices"

	"omplens/device"
)

// compilerModules come with flang. A project's stand-in for one is never preferred.
var compilerModules = []string{
	"iso_c_binding", "iso_fortran_env", "ieee_arithmetic", "ieee_exceptions", "ieee_features", "omp_lib", "omp_lib_kinds",
}

// A node is a source, with the sources of the modules that it uses.
type node struct {
	*source
	needs   []*node
	foreign []string // the module files of libraries without source that it may read
	build   *build   // of its module files, once started
	open    bool     // its needs are still being found
}

// A graph holds the sources below one file.
type graph struct {
	*Project
	buffers device.Buffers
	root    string

	nodes map[string]*node
	order []*node // each after those that it needs
	search
}

func (p *Project) newGraph(root string, buffers device.Buffers) *graph {
	g := &graph{Project: p, buffers: buffers, root: root, nodes: map[string]*node{}}
	g.search = g.newSearch()
	return g
}

// visit adds a source after all that it needs. The trail holds the modules used on the way to it.
func (g *graph) visit(ctx context.Context, s *source, trail []mention) (*node, error) {
	n := &node{source: s, open: true}
	g.nodes[s.command.File] = n
	for _, m := range s.mentions {
		if m.kind != uses || s.defines(m.name) || slices.Contains(compilerModules, m.name) {
			continue
		}
		home, err := g.home(ctx, m.name)
		if err != nil {
			return nil, err
		}
		if home == nil {
			n.foreign = append(n.foreign, s.command.IncludePlaces(s.command.File, m.name+".mod")...)
			continue
		}
		need := g.nodes[home.command.File]
		if need == nil {
			if need, err = g.visit(ctx, home, append(trail, m)); err != nil {
				return nil, err
			}
		} else if need.open {
			return nil, cycleThrough(home, trail, m)
		}
		if !slices.Contains(n.needs, need) {
			n.needs = append(n.needs, need)
		}
	}
	n.open = false
	g.order = append(g.order, n)
	return n, nil
}

// cycleThrough returns the cycle that the last use closes by coming back to a source.
func cycleThrough(s *source, trail []mention, last mention) *CycleError {
	start := slices.IndexFunc(trail, func(m mention) bool { return s.defines(m.name) })
	names := []string{last.name}
	for _, m := range trail[start+1:] {
		names = append(names, m.name)
	}
	return &CycleError{Position: last.position(), Modules: append(names, last.name)}
}

// innerCycle returns a cycle among the modules of one source, on which flang crashes. It only
// explains a failure, for it takes a program's uses for those of the module before it.
func (s *source) innerCycle() *CycleError {
	used := map[string][]mention{}
	var modules []string
	for _, m := range s.mentions {
		if m.kind == defines {
			modules = append(modules, m.name)
		} else if len(modules) > 0 && m.name != modules[len(modules)-1] {
			used[modules[len(modules)-1]] = append(used[modules[len(modules)-1]], m)
		}
	}
	var visit func(trail []string) *CycleError
	visit = func(trail []string) *CycleError {
		module := trail[len(trail)-1]
		for _, m := range used[module] {
			if i := slices.Index(trail, m.name); i >= 0 {
				return &CycleError{Position: m.position(), Modules: append(trail[i:], m.name)}
			}
			if cycle := visit(append(trail, m.name)); cycle != nil {
				return cycle
			}
		}
		delete(used, module)
		return nil
	}
	for _, module := range modules {
		if cycle := visit([]string{module}); cycle != nil {
			return cycle
		}
	}
	return nil
}

// files returns the paths whose change calls for a new compile.
func (g *graph) files() []string {
	files := []string{g.root}
	sources := slices.Clip(g.broken)
	for _, n := range g.nodes {
		files, sources = append(files, n.foreign...), append(sources, n.source)
	}
	for _, s := range sources {
		files = slices.AppendSeq(append(files, s.absent...), maps.Keys(s.keys))
	}
	slices.Sort(files)
	return slices.Compact(files)
}
