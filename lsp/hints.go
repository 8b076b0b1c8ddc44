package lsp

import (
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"omplens/analysis"
	"omplens/outline/source"
)

// maxHintNames keeps a hint short. The hover has them all.
const maxHintNames = 4

func (s *server) inlayHints(q query) (any, error) {
	hints := []protocol.InlayHint{}
	add := func(at source.Pos, label string) {
		if label != "" && q.at.Contains(at) {
			hints = append(hints, protocol.InlayHint{
				Position: s.client.encoding.position(q.File, at), Label: protocol.String(label), PaddingLeft: new(true),
			})
		}
	}
	for _, t := range q.Transfers() {
		if t.Traffic.Asks && t.Range.Pos != t.Directive.Pos {
			add(t.Range.End(), analysis.Sum(t.Traffic))
		}
	}
	for _, twins := range byDirective(q.Signatures()) {
		// Where instantiations differ, no one label is true of the directive.
		labels := impliedLabels(twins[0])
		for _, twin := range twins[1:] {
			others := impliedLabels(twin)
			labels = slices.DeleteFunc(labels, func(label string) bool { return !slices.Contains(others, label) })
		}
		add(twins[0].Range.End(), strings.Join(labels, " "))
	}
	return hints, nil
}

// impliedLabels words a kernel's implied mappings as clauses.
func impliedLabels(kernel analysis.Signature) []string {
	var labels []string
	for _, group := range kernel.ImpliedBy(func(i analysis.Implied) string { return i.As }) {
		names := analysis.Names(group[:min(len(group), maxHintNames)])
		if len(group) > maxHintNames {
			names += ", …"
		}
		switch as := group[0].Implied.As; as {
		case analysis.Firstprivate, analysis.MustBePresent:
			labels = append(labels, as+"("+names+")")
		default:
			labels = append(labels, "map("+as+": "+names+")")
		}
	}
	return labels
}
