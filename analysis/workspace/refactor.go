package workspace

import (
	"context"
	"errors"
	"strings"

	"omplens/analysis"
	"omplens/analysis/refactor"
	"omplens/device"
	"omplens/outline/source"
)

// Refactorings returns those that may apply to a range. There are none until the file's latest text has been analysed.
func (v *View) Refactorings(at source.Range) []refactor.Offer {
	if len(v.program.units) == 0 {
		return nil
	}
	owners, current := map[string]*summary{}, false
	r := refactor.Request{File: v.File, At: at, Signatures: v.SignaturesAt(source.Pos{File: at.File, Line: at.Line, Column: len(v.File.Line(at.Line))})}
	for _, u := range v.program.units {
		r.Units = append(r.Units, u.effects)
		for path, in := range u.inputs {
			if owners[path] = u; in.resolved == v.resolved {
				if current = sameText(u.text.read(path), v.File); !current {
					return nil
				}
			}
		}
	}
	if !current {
		return nil
	}
	r.IsFile = func(path string) bool { return owners[path] != nil && owners[path].inputs[path].resolved == v.resolved }
	r.Read = func(path string) *source.File {
		if owners[path] == nil {
			return nil
		}
		return owners[path].text.read(path)
	}
	offers := refactor.Offers(r)
	for i, offer := range offers {
		offers[i].Edits = func(ctx context.Context) ([]analysis.Edit, error) {
			for path, u := range owners {
				if !sameText(r.Read(path), v.Text(v.names.of(u.inputs[path].resolved))) {
					return nil, errors.New(path + " has changed since it was analysed: try again once it compiles")
				}
			}
			return offer.Edits(ctx)
		}
	}
	return offers
}

// sameText allows for the byte order mark that an editor leaves out.
func sameText(a, b *source.File) bool {
	return strings.TrimPrefix(textOf(a), device.BOM) == strings.TrimPrefix(textOf(b), device.BOM)
}
