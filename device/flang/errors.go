package flang

import (
	"cmp"
	"fmt"
	"strings"

	"omplens/device"
)

// A MissingModuleError says that no source file defines a module, and that flang has no module
// file for it. Its position is the statement that uses the module, which may be in another file.
type MissingModuleError struct {
	device.Position
	Module string
}

func (e *MissingModuleError) Error() string {
	return fmt.Sprintf("module %s was not found: add its source to the project, or name the folder "+
		"of a module file built by flang with -I", e.Module)
}

// A CycleError says that modules use each other. Its position is the use that closes the cycle.
type CycleError struct {
	device.Position
	Modules []string // each uses the next; the last is the first again
}

func (e *CycleError) Error() string {
	return fmt.Sprintf("modules form a cycle (%s): move what they share into a module of its own",
		strings.Join(e.Modules, " uses "))
}

// An UnimplementedError says that flang cannot yet compile a valid construct. Its position may
// be unknown.
type UnimplementedError struct {
	device.Position
	Construct string
	Remedy    string // if there is a better one than the usual
}

func (e *UnimplementedError) Error() string {
	return fmt.Sprintf("flang has not implemented this construct (%s): %s",
		e.Construct, cmp.Or(e.Remedy, "write it another way, or try a newer flang"))
}
