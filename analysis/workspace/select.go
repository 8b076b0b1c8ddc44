package workspace

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"omplens/analysis/effect"
	"omplens/device"
	"omplens/device/database"
)

// A selection is what the paths on a command line stand for.
type selection struct {
	finder
	jobs  map[string]*job // by the real path of the main file
	names spellings
	named bool // some file was named by itself
}

// A job is a target to analyse once.
type job struct {
	target
	whole   bool     // the main file was asked for, and so all that it includes
	headers []string // the headers that were asked for
	effects *effect.Unit
}

func (j *job) asked() bool { return j.whole || len(j.headers) > 0 }

// addProjects adds the other files of the projects, which are only indexed.
func (s *selection) addProjects() {
	done := map[*project]bool{}
	for _, j := range s.sorted() {
		if j.path == "" || done[j.project] {
			continue
		}
		done[j.project] = true
		files := j.db.Files()
		if filepath.Base(j.path) == "compile_flags.txt" {
			files, _ = sourcesIn(filepath.Dir(j.path))
		}
		for _, file := range files {
			if !database.IsHeader(file) && (len(j.db.Files()) > 0 || s.project(filepath.Dir(file)) == j.project) {
				s.add(target{j.project, j.db.Command(file)})
			}
		}
	}
}

func (w *Workspace) selectFiles(paths []string) (*selection, error) {
	files, folders, err := classify(paths)
	if err != nil {
		return nil, err
	}
	s := &selection{finder: w.newFinder(rootsFor(folders, files)), jobs: map[string]*job{}, named: len(files) > 0}
	for _, folder := range folders {
		if err := s.addFolder(folder); err != nil {
			return nil, err
		}
	}
	if err := s.addFiles(files); err != nil {
		return nil, err
	}
	s.names = spellingsOf(files, folders)
	return s, nil
}

func classify(paths []string) (files, folders []string, err error) {
	for _, given := range paths {
		path, err := filepath.Abs(given)
		if err != nil {
			return nil, nil, err
		}
		switch info, err := os.Stat(given); {
		case err != nil:
			return nil, nil, fmt.Errorf("cannot read %s: %w", given, errors.Unwrap(err))
		case info.IsDir():
			folders = append(folders, path)
		case !info.Mode().IsRegular():
			return nil, nil, fmt.Errorf("%s is not a regular file or a folder", given)
		default:
			files = append(files, path)
		}
	}
	return files, folders, nil
}

// rootsFor adds the working directory to the folders if it holds a named file.
func rootsFor(folders, files []string) []string {
	cwd, err := os.Getwd()
	if err != nil || !slices.ContainsFunc(files, func(file string) bool { _, in := under(cwd, file); return in }) {
		return folders
	}
	return append(slices.Clip(folders), cwd)
}

// addFolder adds the database's files under a folder, or else the sources found there.
func (s *selection) addFolder(folder string) error {
	p := s.project(folder)
	if p.err != nil {
		return p.err
	}
	listed, resolved := false, realPath(folder)
	for _, file := range p.db.Files() {
		if _, in := under(resolved, realPath(file)); in && !database.IsHeader(file) {
			s.add(target{p, p.db.Command(file)}).whole = true
			listed = true
		}
	}
	if listed {
		return nil
	}
	files, err := sourcesIn(folder)
	if err == nil && len(files) == 0 {
		err = fmt.Errorf("%s holds no C, C++ or Fortran source: name a file, or a folder that has one", folder)
	}
	if err != nil {
		return err
	}
	return s.addFiles(files)
}

// sourcesIn leaves out hidden files and folders, and the probes that CMake compiles.
func sourcesIn(folder string) ([]string, error) {
	var files []string
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		path := filepath.Join(folder, name)
		switch {
		case name != "." && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "CMakeFiles"):
			if entry.IsDir() {
				return fs.SkipDir
			}
		case err != nil:
			return fmt.Errorf("reading %s: %w", folder, err)
		case isSource(path) && device.Buffers(nil).Exists(path):
			files = append(files, path)
		}
		return nil
	})
	return files, err
}

// addFiles adds the headers last, so that each can go through a source that is analysed anyway.
func (s *selection) addFiles(files []string) error {
	for _, headers := range []bool{false, true} {
		for _, file := range files {
			if database.IsHeader(file) != headers {
				continue
			}
			if err := s.addFile(file); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *selection) addFile(file string) error {
	var preferred []string
	if database.IsHeader(file) {
		for _, j := range s.sorted() {
			preferred = append(preferred, j.main())
		}
	}
	switch t := s.target(file, preferred, nil); {
	case t.err != nil:
		return t.err
	case t.command.Language == database.Unknown && database.IsHeader(file):
		return fmt.Errorf("no source was found that includes %s: name one that does", file)
	case t.command.Language == database.Unknown:
		return fmt.Errorf("%s is not C, C++ or Fortran, judging by its name", file)
	case t.main() == file:
		s.add(t).whole = true
	default:
		j := s.add(t)
		j.headers = append(j.headers, file)
	}
	return nil
}

func (s *selection) add(t target) *job {
	key := realPath(t.main())
	if s.jobs[key] == nil {
		s.jobs[key] = &job{target: t}
	}
	return s.jobs[key]
}

func (s *selection) sorted() []*job {
	return slices.SortedFunc(maps.Values(s.jobs), func(a, b *job) int { return strings.Compare(a.main(), b.main()) })
}

// run calls visit with the job's pass, and with one more for each header that
// the main file turns out not to include. Wanted tells what was asked for.
func (w *Workspace) run(ctx context.Context, j *job, visit func(p *pass, wanted func(resolved string) bool)) {
	c := w.compilerOf(j.target, false)
	defer c.close()
	p := newPass(ctx, j.main(), c, nil)
	visit(p, func(resolved string) bool {
		return j.whole || slices.ContainsFunc(j.headers, func(header string) bool { return realPath(header) == resolved })
	})
	for _, header := range j.headers {
		if p.misses(header) {
			w.run(ctx, &job{target: j.alone(header), whole: true}, visit)
		}
	}
}
