package workspace

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"omplens/analysis"
	"omplens/analysis/rules"
	"omplens/device"
	"omplens/device/flang"
	"omplens/outline/source"
)

// anchorOf returns the place for a finding about a whole file: its first
// offloading directive, where the user looks for findings, or else its start.
func anchorOf(text source.Reader, path string) source.Range {
	if file := text(path); file != nil {
		if match := offloading.FindStringIndex(file.Text); match != nil {
			return file.Range(match[0], match[1])
		}
	}
	return text.Word(source.Pos{File: path, Line: 1, Column: 1})
}

func (p *pass) orAnchor(at source.Range) source.Range {
	if at.Known() {
		return at
	}
	return anchorOf(p.text.read, p.main)
}

// offloads reports whether the text of the unit mentions offloading.
func (p *pass) offloads() bool {
	for path := range p.inputs {
		if file := p.text.read(path); file != nil && mentionsOffloading(file.Text) {
			return true
		}
	}
	return false
}

// word returns the range at a compiler's position, which is unknown unless the file can be read.
func (p *pass) word(at device.Position) source.Range {
	if !source.Pos(at).Known() || p.text.read(at.File) == nil {
		return source.Range{}
	}
	return source.Reader(p.text.read).Word(source.Pos(at))
}

// failure explains why a unit was not analysed. The errors of device name their own remedy.
func (p *pass) failure(err error) []analysis.Finding {
	if rejected, ok := errors.AsType[*device.CompileError](err); ok {
		return p.compileErrors(rejected)
	}
	var at device.Position
	var name string
	if missing, ok := errors.AsType[*flang.MissingModuleError](err); ok {
		at, name = missing.Position, missing.Module
	} else if cycle, ok := errors.AsType[*flang.CycleError](err); ok {
		at = cycle.Position
	} else if unimplemented, ok := errors.AsType[*flang.UnimplementedError](err); ok {
		at = unimplemented.Position
	}
	place := p.word(at)
	if place.Known() {
		place = source.Reader(p.text.read).Name(source.Pos(at), name)
	}
	return []analysis.Finding{rules.NotAnalysed.Finding(p.orAnchor(place), err.Error())}
}

func (p *pass) optimiserFailure(err error) []analysis.Finding {
	return []analysis.Finding{rules.NotAnalysed.Finding(anchorOf(p.text.read, p.main),
		"globalization and kernel modes were not checked: "+err.Error())}
}

func (p *pass) programFailure(err error) []analysis.Finding {
	return []analysis.Finding{rules.NotAnalysed.Finding(anchorOf(p.text.read, p.main),
		"maps were not followed from one function to another: "+err.Error())}
}

// compileErrors places each error in the user's own files. If none lies in the
// main file, the first is also shown where that file leads to it.
func (p *pass) compileErrors(rejected *device.CompileError) []analysis.Finding {
	var findings, indirect []analysis.Finding
	for _, d := range rejected.Diagnostics {
		message := d.Message
		if rejected.Side == device.Device {
			message += " (only when compiling for the device)"
		}
		f := rules.CompileError.Finding(p.word(d.Position), message)
		for _, note := range d.Notes {
			f.Related = append(f.Related, analysis.Related{Range: p.word(note.Position), Message: note.Message})
		}
		_, users := p.inputs[d.File]
		switch via := p.wayTo(d); {
		case !f.Range.Known():
			f.Range = p.orAnchor(via)
		case !users:
			f = pointer(p.orAnchor(via), f)
		case d.File != p.main && via.Known():
			indirect = append(indirect, pointer(via, f))
		}
		findings = append(findings, f)
	}
	if len(indirect) > 0 && !slices.ContainsFunc(findings, func(f analysis.Finding) bool { return f.Range.File == p.main }) {
		findings = append(findings, indirect[0])
	}
	return findings
}

// wayTo returns the place in the main file that leads to an error elsewhere:
// a note, such as that of an instantiation, or else the include line.
func (p *pass) wayTo(d device.Diagnostic) source.Range {
	for _, note := range d.Notes {
		if note.File == p.main {
			return p.word(note.Position)
		}
	}
	if len(d.IncludedFrom) == 0 {
		return source.Range{}
	}
	line := p.word(d.IncludedFrom[0])
	if line.Known() {
		line.EndColumn = len(p.text.read(line.File).Line(line.Line)) + 1
	}
	return line
}

// pointer returns a finding that tells of a failure in another file.
func pointer(at source.Range, cause analysis.Finding) analysis.Finding {
	return analysis.Finding{
		Rule: cause.Rule, Severity: cause.Severity, Range: at,
		Message: fmt.Sprintf("in %s:%d: %s", filepath.Base(cause.Range.File), cause.Range.Line, cause.Message),
		Related: append([]analysis.Related{{Range: cause.Range, Message: cause.Message}}, cause.Related...),
	}
}

// isGap reports whether a finding says that something was not analysed.
func isGap(f analysis.Finding) bool {
	return f.Rule == rules.CompileError.Name || f.Rule == rules.NotAnalysed.Name
}
