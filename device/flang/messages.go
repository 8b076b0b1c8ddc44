package flang

import (
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"omplens/device"
)

var (
	// The front end's messages have a place first, and then an excerpt on indented lines.
	placedMessage = regexp.MustCompile(`^(/.*?):(\d+):(\d+): (?:(error|warning|portability): )?(.*)$`)
	// Lowering's messages have an MLIR location, which may nest several.
	loweringMessage = regexp.MustCompile(`^error: (?:loc\(.*?"(/[^"]*)":(\d+):(\d+).*?\)|loc\(unknown\)): (.*)$`)
	unimplemented   = regexp.MustCompile(`(?i)not yet implemented:? *(.*)`)
	unreadModule    = regexp.MustCompile(`^Cannot (?:parse|read|use) module file for (?:sub)?module '([^']+)'`)
	directiveLine   = regexp.MustCompile(`(?i)^\s*[!c*]\$omp`)
	mlirEscape      = regexp.MustCompile(`\\([0-9A-F]{2})`)
)

// maxErrors is where clang stops too.
const maxErrors = 19

// A directiveError is a rejection in which an OpenMP directive is at fault.
type directiveError struct{ *device.CompileError }

func (e directiveError) Unwrap() error { return e.CompileError }

// explain returns the error that flang's messages describe, or nil if they describe none.
func (s *source) explain(side device.Side, stderr string) error {
	if cycle := s.innerCycle(); cycle != nil {
		return cycle
	}
	diagnostics, inDirective := parseDiagnostics(stderr)
	for _, d := range diagnostics {
		if m := unimplemented.FindStringSubmatch(d.Message); m != nil {
			return &UnimplementedError{Position: d.Position, Construct: m[1]}
		}
		if m := unreadModule.FindStringSubmatch(d.Message); m != nil {
			return &MissingModuleError{Position: d.Position, Module: m[1]}
		}
		if module, ok := strings.CutSuffix(filepath.Base(d.File), ".mod"); ok && side == device.Device {
			return s.hostOnlyModule(module, d.Message)
		}
	}
	if len(diagnostics) == 0 {
		if m := unimplemented.FindStringSubmatch(stderr); m != nil {
			return &UnimplementedError{Construct: m[1]}
		}
		return nil
	}
	rejected := &device.CompileError{Side: side, Diagnostics: diagnostics[:min(len(diagnostics), maxErrors)]}
	if inDirective {
		return directiveError{rejected}
	}
	return rejected
}

// A hostOnlyError is a module file that the host can read and the GPU cannot, such as flang's own
// ieee_arithmetic, with its REAL(10), for NVIDIA's.
type hostOnlyError struct{ *UnimplementedError }

func (e hostOnlyError) Unwrap() error { return e.UnimplementedError }

func (s *source) hostOnlyModule(module, why string) error {
	err := &UnimplementedError{
		Construct: "module " + module + " on this GPU, where " + why,
		Remedy:    "analyse for an AMD GPU such as " + device.DefaultAMDArch + ", or try a newer flang",
	}
	if i := slices.IndexFunc(s.mentions, func(m mention) bool { return m.name == module }); i >= 0 {
		err.Position = s.mentions[i].position()
	}
	return hostOnlyError{err}
}

// parseDiagnostics returns the errors in flang's messages, one for each place, and reports
// whether any is in a directive.
func parseDiagnostics(stderr string) (errs []device.Diagnostic, inDirective bool) {
	seen := map[device.Position]bool{}
	open := false // the last message was an error that is kept, or one of its notes
	for line := range strings.SplitSeq(stderr, "\n") {
		at, level, message, ok := parseMessage(line)
		switch {
		case !ok:
			inDirective = inDirective || open && directiveLine.MatchString(line)
		case message == "included here":
			if open && level != "" {
				last := &errs[len(errs)-1]
				last.IncludedFrom = slices.Insert(last.IncludedFrom, 0, at)
			}
		case level == "" || message == "in a macro defined here" || message == "that expanded to:":
			if open && !strings.HasPrefix(message, "in the context: ") {
				last := &errs[len(errs)-1]
				last.Notes = append(last.Notes, device.Note{Position: at, Message: message})
			}
		default:
			// The parser gives an error for each thing that it would have accepted at a place.
			if open = level == "error" && !seen[at]; open {
				seen[at] = true
				errs = append(errs, device.Diagnostic{Position: at, Message: message})
			}
		}
	}
	return errs, inDirective
}

func parseMessage(line string) (at device.Position, level, message string, ok bool) {
	if m := placedMessage.FindStringSubmatch(line); m != nil {
		return device.ParsePosition(m[1], m[2], m[3]), m[4], m[5], true
	}
	if m := loweringMessage.FindStringSubmatch(line); m != nil {
		path, err := strconv.Unquote(`"` + mlirEscape.ReplaceAllString(m[1], `\x$1`) + `"`)
		if err != nil {
			path = m[1]
		}
		return device.ParsePosition(path, m[2], m[3]), "error", m[4], true
	}
	return device.Position{}, "", "", false
}
