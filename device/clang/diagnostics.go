package clang

import (
	"regexp"
	"strings"

	"omplens/device"
)

var (
	includedLine = regexp.MustCompile(`^In file included from (.+):(\d+):$`)
	messageLine  = regexp.MustCompile(`^(?:(.+?):(\d+):(?:(\d+):)? )??(fatal error|error|note|warning|remark): (.*)$`)
)

// parseDiagnostics returns the errors in clang's messages.
func parseDiagnostics(stderr string) []device.Diagnostic {
	var errs []device.Diagnostic
	var stack []device.Position
	stacks := map[string][]device.Position{} // clang does not repeat the stack of the last message
	inError := false
	for line := range strings.SplitSeq(stderr, "\n") {
		if m := includedLine.FindStringSubmatch(line); m != nil {
			if p := device.ParsePosition(m[1], m[2], ""); p.File != "" {
				stack = append(stack, p)
			}
			continue
		}
		m := messageLine.FindStringSubmatch(line)
		if m == nil {
			continue
		}
		at, level, message := device.ParsePosition(m[1], m[2], m[3]), m[4], m[5]
		if stack != nil {
			stacks[at.File], stack = stack, nil
		}
		switch {
		case level == "note" && inError:
			last := &errs[len(errs)-1]
			last.Notes = append(last.Notes, device.Note{Position: at, Message: message})
		case strings.HasSuffix(level, "error") && !strings.HasPrefix(message, "too many errors emitted"):
			errs = append(errs, device.Diagnostic{Position: at, Message: withRemedy(message), IncludedFrom: stacks[at.File]})
			inError = true
		default:
			inError = false
		}
	}
	return errs
}

func withRemedy(message string) string {
	if message == "'omp.h' file not found" {
		return message + ": install this clang's OpenMP headers (Debian: libomp-N-dev, for clang N)"
	}
	return message
}
