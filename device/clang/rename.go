package clang

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"omplens/device"
	"omplens/device/table"
)

// firstToSeeOverlay is the first clang that takes a file's ID from the overlay, not the disk.
const firstToSeeOverlay = 22

// seenID returns the ID that clang gives to a file in this compile.
func (c *compile) seenID(file string) device.FileID {
	if path, ok := c.copies[file]; ok && c.tool.Major >= firstToSeeOverlay {
		file = path
	}
	id, _ := device.FileIDOf(file)
	return id
}

// realIDs maps the ID of each buffer's copy that appears in the table to that of its file.
func (c *compile) realIDs() map[device.FileID]device.FileID {
	ids := map[device.FileID]device.FileID{}
	for file, path := range c.copies {
		if id, ok := device.FileIDOf(path); ok && mentions(c.table, id) {
			ids[id] = device.BuildID(file)
		}
	}
	return ids
}

func mentions(t table.Table, id device.FileID) bool {
	for _, r := range t.Regions {
		if r.File == id {
			return true
		}
	}
	for _, g := range t.Globals {
		if strings.HasPrefix(g.Name, id.EntryPrefix()) || strings.HasSuffix(g.Name, linkSuffix(id)) {
			return true
		}
	}
	return false
}

// linkSuffix ends the name of the pointer to a static declare target link variable.
func linkSuffix(id device.FileID) string { return fmt.Sprintf("_%x_decl_tgt_ref_ptr", id.Inode) }

// rowPrefix begins the table's rows for a file.
func rowPrefix(id device.FileID) string {
	return fmt.Sprintf("!{i32 0, i32 %d, i32 %d, !", int32(id.Device), int32(id.Inode)) // as LLVM prints them
}

// rename replaces file IDs wherever a module's text spells them.
func rename(ir string, ids map[device.FileID]device.FileID) string {
	for from, to := range ids {
		ir = replaceInModule(ir, from.EntryPrefix(), to.EntryPrefix())
		ir = replaceInModule(ir, linkSuffix(from), linkSuffix(to))
		ir = strings.ReplaceAll(ir, rowPrefix(from), rowPrefix(to))
	}
	return ir
}

var stringConstant = regexp.MustCompile(`\[(\d+) x i8\] c"([^"]*)"`)

// replaceInModule replaces a name, and mends the type of each string constant that holds it.
func replaceInModule(ir, from, to string) string {
	if len(from) == len(to) || !strings.Contains(ir, from) {
		return strings.ReplaceAll(ir, from, to)
	}
	var b strings.Builder
	b.Grow(len(ir))
	for line := range strings.Lines(ir) {
		if line[0] == '@' && strings.Contains(line, from) {
			line = stringConstant.ReplaceAllStringFunc(line, func(constant string) string {
				m := stringConstant.FindStringSubmatch(constant)
				size, _ := strconv.Atoi(m[1]) // the pattern took digits
				size += strings.Count(m[2], from) * (len(to) - len(from))
				return "[" + strconv.Itoa(size) + constant[1+len(m[1]):]
			})
		}
		b.WriteString(line)
	}
	return strings.ReplaceAll(b.String(), from, to)
}
