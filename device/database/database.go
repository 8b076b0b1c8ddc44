// Package database says how a source file is compiled. It reads compile_commands.json and
// compile_flags.txt, and lets through only the flags that cannot run a program or write a
// file. It starts no process, and imports only package device.
package database

import (
	"errors"

	"omplens/device"
)

// Options are the user's own settings, which apply to every file.
type Options struct {
	Arch  string   // overrides the build's GPU: sm_80, gfx90a, ... or host
	Flags []string // follow the build's flags; relative paths are relative to Dir
	Dir   string   // the working directory if empty
}

// A Language is a source language.
type Language int

// The languages.
const (
	Unknown Language = iota
	C
	CXX
	Fortran
)

// LanguageOf returns the language that a file's extension implies, headers included.
func LanguageOf(file string) Language { return Unknown }

// IsHeader reports whether a file's extension marks it as one that others include.
func IsHeader(file string) bool { return false }

// A Command says how to compile one file.
type Command struct {
	File      string
	Language  Language
	FixedForm bool     // Fortran only
	Flags     []string // in clang's or flang's spelling, with absolute paths
	Arch      string   // never empty
	LTO       bool     // the build optimises device code at link time
	From      string   // the file whose entry gave the flags: File itself, a neighbour, or none
	Arguments []string // that entry as written, before the allow-list; never run
}

// Equal reports whether two commands compile the same file in the same way.
func (c Command) Equal(d Command) bool { return false }

// Candidates returns the paths at which a database for the files of dir may lie, best first.
// A non-empty build is the folder, or the database, that the user named.
func Candidates(dir, build string) []string { return nil }

// Locate returns the first of the Candidates that exists. With none it returns "", which is an
// error only if the user named a build.
func Locate(dir, build string) (string, error) { return "", errors.ErrUnsupported }

// A Database is an immutable set of commands. It is safe for concurrent use.
type Database struct{}

// Load reads a database. The path "" gives an empty one, whose commands hold only the options.
func Load(path string, o Options) (*Database, error) { return nil, errors.ErrUnsupported }

// Files returns the C, C++ and Fortran files that have an entry, sorted.
func (db *Database) Files() []string { return nil }

// Command returns the command of any file. One with no entry borrows the flags of its nearest
// neighbour in the same language.
func (db *Database) Command(file string) Command { return Command{} }

// Includer returns a source file that includes header, directly or not, judging by the text of
// the include lines alone. It tries the preferred files first, and then the database's files
// and the sources near the header, nearest first.
func (db *Database) Includer(header string, preferred []string, buffers device.Buffers) (string, bool) {
	return "", false
}

// HeaderCommand returns the command that compiles a header alone, with the flags and language
// of a file that includes it.
func (db *Database) HeaderCommand(header, includer string) Command { return Command{} }
