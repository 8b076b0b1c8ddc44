package database

import (
	"cmp"
	"slices"

	"omplens/device"
)

// A Command says how to compile one file.
type Command struct {
	File       string
	Language   Language
	FixedForm  bool     // Fortran only
	Preprocess bool     // Fortran only: macros from the flags and the compiler are defined
	Flags      []string // in clang's or flang's spelling, with absolute paths
	Arch       string   // never empty
	AnyArch    bool     // neither the build nor the user named Arch
	LTO        bool     // the build optimises device code at link time
	From       string   // the file whose entry gave the flags: File itself, a neighbour, or none
	Arguments  []string // that entry as written, before the allow-list; never run
}

// Equal reports whether two commands compile the same file in the same way.
func (c Command) Equal(d Command) bool {
	return c.File == d.File && c.Language == d.Language && c.FixedForm == d.FixedForm && c.Preprocess == d.Preprocess &&
		c.Arch == d.Arch && c.AnyArch == d.AnyArch && c.LTO == d.LTO && slices.Equal(c.Flags, d.Flags)
}

// Command returns the command of any file. One with no entry borrows the flags of its nearest
// neighbour in the same language.
func (db *Database) Command(file string) Command {
	c := Command{File: file, Language: LanguageOf(file)}
	e := db.entryFor(file)
	if e != nil {
		c.From, c.Arguments = e.File, e.Arguments
		if e.File == file || isShared(file) && e != db.common {
			c.Language = e.language()
		} else if e == db.common {
			c.Language = languageUnder(e.Arguments, c.Language)
		}
	}
	c.Language = languageUnder(db.options.Flags, c.Language)
	if c.Language == Fortran {
		c.FixedForm, c.Preprocess = isFixedForm(file), isPreprocessed(file)
	}
	if e != nil {
		c.apply(e.Arguments, e.Directory, false)
		// A neighbour with another kind of extension says nothing about this file's form.
		if c.Language == Fortran && e != db.common && isFixedForm(e.File) != isFixedForm(file) {
			c.FixedForm = isFixedForm(file)
		}
	}
	c.apply(db.options.Flags, db.options.Dir, true)
	c.AnyArch = c.Arch == "" && db.options.Arch == ""
	c.Arch = cmp.Or(db.options.Arch, c.Arch, device.DefaultArch)
	return c
}

// HeaderCommand returns the command that compiles a header alone, with the flags and language
// of a file that includes it.
func (db *Database) HeaderCommand(header, includer string) Command {
	c := db.Command(includer)
	c.File = header
	return c
}
