// Package database says how a source file is compiled. It reads compile_commands.json and
// compile_flags.txt, and lets through only the flags that cannot run a program or write a
// file. It starts no process, and imports only package device.
package database

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/shlex"

	"omplens/device"
)

// maxSize bounds a database, well above that of the largest projects.
const maxSize = 1 << 30

// Options are the user's own settings, which apply to every file.
type Options struct {
	Arch  string   // overrides the build's GPU: sm_80, gfx90a, ... or host
	Flags []string // follow the build's flags; relative paths are relative to Dir
	Dir   string   // the working directory if empty
}

// A Database is an immutable set of commands. It is safe for concurrent use.
type Database struct {
	options Options
	entries map[string]*entry
	files   []string // the keys of entries, sorted
	common  *entry   // compile_flags.txt
}

// An entry is one element of compile_commands.json. Once loaded, its paths are absolute and
// Arguments begins with the compiler, or a launcher in front of it.
type entry struct {
	Directory string   `json:"directory"`
	File      string   `json:"file"`
	Command   string   `json:"command"`
	Arguments []string `json:"arguments"`
}

// Load reads a database. The path "" gives an empty one, whose commands hold only the options.
func Load(path string, o Options) (*Database, error) {
	if o.Arch != "" {
		if err := device.CheckArch(o.Arch); err != nil {
			return nil, err
		}
	}
	var err error
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return nil, err
	}
	db := &Database{options: o, entries: map[string]*entry{}}
	if path == "" {
		return db, nil
	}
	if err := db.read(absolute(o.Dir, path)); err != nil {
		return nil, fmt.Errorf("cannot read %s (%w): generate it again, or remove it", path, err)
	}
	db.files = slices.Sorted(maps.Keys(db.entries))
	return db, nil
}

func (db *Database) read(path string) error {
	if info, err := os.Stat(path); err == nil && (!info.Mode().IsRegular() || info.Size() > maxSize) {
		return errors.New("it is not a plain file of at most 1 GiB")
	}
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := strings.TrimPrefix(string(data), device.BOM)
	if filepath.Ext(path) == ".txt" {
		db.readFlags(path, text)
		return nil
	}
	return db.readCommands(path, text)
}

// readFlags reads one argument from each line.
func (db *Database) readFlags(path, text string) {
	db.common = &entry{Directory: filepath.Dir(path), Arguments: []string{"clang"}}
	for line := range strings.Lines(text) {
		if arg := strings.TrimSpace(line); arg != "" {
			db.common.Arguments = append(db.common.Arguments, arg)
		}
	}
}

// readCommands keeps the first entry of each file.
func (db *Database) readCommands(path, text string) error {
	var entries []entry
	if err := json.Unmarshal([]byte(text), &entries); err != nil {
		return err
	}
	for i := range entries {
		e := &entries[i]
		if len(e.Arguments) == 0 {
			var err error
			if e.Arguments, err = shlex.Split(e.Command); err != nil {
				return fmt.Errorf("the command of entry %d: %w", i+1, err)
			}
		}
		if e.File == "" || len(e.Arguments) == 0 {
			return fmt.Errorf("entry %d lacks its file or its command", i+1)
		}
		e.Command = ""
		e.Directory = absolute(filepath.Dir(path), e.Directory)
		e.File = absolute(e.Directory, e.File)
		if db.entries[e.File] == nil && e.language() != Unknown {
			db.entries[e.File] = e
		}
	}
	return nil
}

// Files returns the C, C++ and Fortran files that have an entry, sorted.
func (db *Database) Files() []string { return slices.Clone(db.files) }

// entryFor returns the entry that gives a file its flags, or nil.
func (db *Database) entryFor(file string) *entry {
	if db.common != nil {
		return db.common
	}
	if e := db.entries[file]; e != nil {
		return e
	}
	if target, err := filepath.EvalSymlinks(file); err == nil && db.entries[target] != nil {
		return db.entries[target]
	}
	language := LanguageOf(file)
	var cousin *entry // C can borrow from C++, and C++ from C
	for _, neighbour := range ByDistance(file, db.files) {
		e := db.entries[neighbour]
		switch other := e.language(); {
		case (other == Fortran) != (language == Fortran):
		case other == language || isShared(file):
			return e
		case cousin == nil:
			cousin = e
		}
	}
	return cousin
}

// ByDistance returns the files in order of the folders between them and origin. Among equals, a
// file of the same name but for its extension comes first.
func ByDistance(origin string, files []string) []string {
	from := strings.Split(filepath.Dir(origin), "/")
	distance := make(map[string]int, len(files))
	for _, file := range files {
		to := strings.Split(filepath.Dir(file), "/")
		shared := 0
		for shared < min(len(from), len(to)) && from[shared] == to[shared] {
			shared++
		}
		distance[file] = (len(from)-shared)<<16 + (len(to)-shared)<<1
		if stem(file) != stem(origin) {
			distance[file]++
		}
	}
	return slices.SortedStableFunc(slices.Values(files), func(a, b string) int { return distance[a] - distance[b] })
}

func stem(file string) string { return strings.TrimSuffix(filepath.Base(file), filepath.Ext(file)) }

func absolute(dir, path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}
