package flang

import (
	"context"
	"io/fs"
	"maps"
	"path/filepath"
	"slices"
	"sync"

	"omplens/device"
	"omplens/device/database"
)

// compilerModules come with flang. A project's stand-in for one is never preferred.
var compilerModules = []string{
	"iso_c_binding", "iso_fortran_env", "ieee_arithmetic", "ieee_exceptions", "ieee_features", "omp_lib", "omp_lib_kinds",
}

// maxWalk bounds the entries looked at under one root, in case it is a home folder.
const maxWalk = 200_000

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

	sources map[string]*source // every file that was read in the search; nil if it cannot be
	nodes   map[string]*node
	order   []*node // each after those that it needs
	broken  []*node // those that the preprocessor rejected
	homes   map[string]*source
	groups  []func() []string
}

func (p *Project) newGraph(root string, buffers device.Buffers) *graph {
	g := &graph{
		Project: p, buffers: buffers, root: root,
		sources: map[string]*source{}, nodes: map[string]*node{}, homes: map[string]*source{},
	}
	g.groups = g.searchGroups()
	return g
}

// searchGroups returns where a module's source is looked for, best first. The whole graph shares
// one order, so that it cannot hold two modules of one name.
func (g *graph) searchGroups() []func() []string {
	command := g.command(g.root)
	near := func() []string {
		files := slices.Sorted(maps.Keys(g.buffers))
		files = slices.DeleteFunc(files, func(file string) bool { return filepath.Dir(file) != filepath.Dir(g.root) })
		for _, dir := range append([]string{filepath.Dir(g.root)}, command.IncludeDirs()...) {
			files = append(files, database.SourcesIn(dir)...)
		}
		return files
	}
	groups := []func() []string{near, g.db.Files, g.walkRoots}
	if command.From == g.root {
		groups[0], groups[1] = groups[1], groups[0]
	}
	for i, group := range groups {
		groups[i] = sync.OnceValue(func() []string {
			return database.ByDistance(g.root, slices.DeleteFunc(group(), func(file string) bool {
				return database.LanguageOf(file) != database.Fortran || database.IsHeader(file)
			}))
		})
	}
	return groups
}

func (g *graph) walkRoots() []string {
	var files []string
	for _, root := range g.roots {
		seen := 0
		// The final slash follows a root that is a link. What cannot be listed offers no module.
		_ = filepath.WalkDir(root+"/", func(path string, entry fs.DirEntry, err error) error {
			switch seen++; {
			case seen > maxWalk:
				return fs.SkipAll
			case err != nil || seen == 1:
			case entry.IsDir() && (entry.Name()[0] == '.' || entry.Name() == "CMakeFiles"):
				return fs.SkipDir
			case !entry.IsDir() && entry.Name()[0] != '.':
				files = append(files, path)
			}
			return nil
		})
	}
	return files
}

// home returns the source that defines a module, or nil.
func (g *graph) home(ctx context.Context, module string) (*source, error) {
	if s, ok := g.homes[module]; ok {
		return s, nil
	}
	var failure error
	for _, group := range g.groups {
		for _, path := range group() {
			s, ok := g.sources[path]
			if !ok {
				var err error
				if s, err = g.readSource(path, g.buffers); err != nil {
					s = nil
				}
				g.sources[path] = s
			}
			if s == nil || !s.mayDefine(module) {
				continue
			}
			if err := g.settle(ctx, s, g.buffers); err != nil {
				g.broken, failure = append(g.broken, &node{source: s}), err
			} else if s.defines(module) {
				g.homes[module] = s
				return s, nil
			}
		}
	}
	g.homes[module] = nil
	return nil, failure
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
	for _, n := range slices.AppendSeq(slices.Clip(g.broken), maps.Values(g.nodes)) {
		files = append(append(files, n.absent...), n.foreign...)
		files = slices.AppendSeq(files, maps.Keys(n.keys))
	}
	slices.Sort(files)
	return slices.Compact(files)
}
