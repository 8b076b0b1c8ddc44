package workspace

import (
	"testing"

	"omplens/analysis"
	"omplens/outline/source"
)

func TestFixesGoWhenTheirTextChanges(t *testing.T) {
	from := source.NewFile("a.c", "top\nmap(to: a)\nkernel\nread(a)\nend\n")
	at := func(line, start, end int) source.Range {
		return from.Range(from.Offset(line, start), from.Offset(line, end))
	}
	r := result{sources: map[string]*source.File{"a.c": from}, findings: []analysis.Finding{{Range: at(2, 9, 10), Fixes: []analysis.Fix{
		{Title: "retype", Edits: []analysis.Edit{{Range: at(2, 5, 7), Text: "tofrom"}}},
		{Title: "update", Edits: []analysis.Edit{{Range: at(4, 1, 1), Text: "update\n"}}},
	}}}}
	for text, want := range map[string]string{
		from.Text:                     "retype a.c:2:5 update a.c:4:1 ",
		"\n\n" + from.Text + "more\n": "retype a.c:4:5 update a.c:6:1 ",
		"top\nmap(to: a)\nkernel\nupdate\nread(a)\nend\n": "retype a.c:2:5 ",
		"top\nmap(to: a)\nkernel\nread(b)\nend\n":         "retype a.c:2:5 ",
		"top\nmap(tofrom: a)\nkernel\nread(a)\nend\n":     "",
	} {
		to, got := source.NewFile("a.c", text), ""
		for _, fix := range newMover(func(string) *source.File { return to }).findings(r, everywhere)[0].Fixes {
			got += fix.Title + " " + fix.Edits[0].Range.String() + " "
		}
		if got != want {
			t.Errorf("in %q: got %q, want %q", text, got, want)
		}
	}
}
