package rules

import (
	"regexp"
	"slices"

	"omplens/analysis"
	"omplens/analysis/edit"
	"omplens/analysis/fix"
	"omplens/analysis/program"
)

var _ = define(analysis.Rule{Name: "undefined-device-symbol", Severity: analysis.Error, Fault: program.UndefinedDeviceSymbol, Word: undefinedDeviceSymbol, Mend: declareTarget})

func undefinedDeviceSymbol(f program.Fault) (analysis.Severity, string) {
	return analysis.Error, "a kernel reaches " + f.Name + ", which no file compiles for the device, so the program will not link; add declare target to it"
}

func declareTarget(text edit.Files, f program.Fault) []analysis.Fix {
	title := "Declare " + f.Name + " for the device"
	at := fix.At(text, f.Origin)
	if at = at.Function(); !f.Origin.Known() {
		at = at.Global(f.Name)
	}
	if !at.Found() || at.Parent == nil {
		return nil
	}
	if !at.Fortran() {
		return fix.Offer(true, title, at.Around(at.Statement, at.Statement, []string{"declare target"}, []string{"end declare target"}))
	}
	// It belongs among the declarations.
	i := slices.IndexFunc(at.Children, func(s *edit.Statement) bool { return !preamble.MatchString(at.Source(s)) })
	if i < 0 {
		return nil
	}
	return fix.Offer(true, title, at.Before(at.Children[i], "declare target"))
}

var preamble = regexp.MustCompile(`(?i)^(use|import|implicit)\b`)
