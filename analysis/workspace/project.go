package workspace

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"omplens/device"
	"omplens/device/database"
	"omplens/device/flang"
	"omplens/outline/directive"
)

// A project is one version of one compile database, or of its absence.
type project struct {
	path    string // of the database; empty without one
	db      *database.Database
	fortran *flang.Project
	roots   []string
	listed  func() map[string]bool // the real paths of the database's files
	stamp   device.Stamp
	err     error // why the database cannot be used; db is then empty
}

type projectKey struct{ database, roots, failure string }

// projectOf returns the project of the files in dir. It gives the same one for as
// long as the database is unchanged. Fortran modules are looked for under roots.
func (w *Workspace) projectOf(dir string, roots []string) *project {
	path, err := database.Locate(dir, w.buildDir)
	key, now := projectKey{path, strings.Join(roots, "\x00"), fmt.Sprint(err)}, device.StampOf(path)

	w.mu.Lock()
	defer w.mu.Unlock()
	if p := w.projects[key]; p != nil && p.stamp.Same(now) {
		return p
	}
	p := &project{path: path, roots: roots, stamp: now, err: err}
	if err == nil {
		p.db, p.err = database.Load(path, w.settings)
	}
	if p.err != nil {
		p.db = w.plain
	}
	p.listed = sync.OnceValue(func() map[string]bool {
		listed := map[string]bool{}
		for _, file := range p.db.Files() {
			listed[realPath(file)] = true
		}
		return listed
	})
	p.fortran = flang.NewProject(w.tools, p.db, roots...)
	w.projects[key] = p
	return p
}

// A target is a translation unit, with the way to compile it.
type target struct {
	*project
	command database.Command
}

// A finder gives files their targets, by the databases as they are at one moment.
type finder struct {
	w     *Workspace
	roots []string
	byDir map[string]*project
}

func (w *Workspace) newFinder(roots []string) finder { return finder{w, roots, map[string]*project{}} }

func (f finder) project(dir string) *project {
	if f.byDir[dir] == nil {
		f.byDir[dir] = f.w.projectOf(dir, f.roots)
	}
	return f.byDir[dir]
}

// target returns the unit through which a file is analysed. For a header that
// is a file which includes it, one of the preferred if possible, or else itself.
func (f finder) target(path string, preferred []string, buffers device.Buffers) target {
	p := f.project(filepath.Dir(path))
	if database.IsHeader(path) {
		for _, header := range slices.Compact([]string{path, realPath(path)}) {
			if includer, found := p.db.Includer(header, preferred, buffers); found {
				return f.target(includer, nil, nil)
			}
		}
	}
	return target{p, p.db.Command(path)}
}

// alone returns the target for a header that t was thought to include but does not.
func (t target) alone(header string) target {
	return target{t.project, t.db.HeaderCommand(header, t.main())}
}

func (t target) main() string { return t.command.File }

func (t target) syntax() directive.Syntax {
	switch {
	case t.command.Language != database.Fortran:
		return directive.C
	case t.command.FixedForm:
		return directive.FixedForm
	}
	return directive.FreeForm
}

// equal reports whether a unit made for t can stand for u.
func (t target) equal(u target) bool {
	sameModules := t.command.Language != database.Fortran || t.project == u.project
	return t.command.Equal(u.command) && t.err == u.err && sameModules //nolint:errorlint // the very same failure
}

func isSource(path string) bool {
	return database.LanguageOf(path) != database.Unknown && !database.IsHeader(path)
}

func isFortran(path string) bool { return database.LanguageOf(path) == database.Fortran }
