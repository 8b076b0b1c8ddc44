package lsp

import (
	"go.lsp.dev/protocol"

	"omplens/analysis"
	"omplens/analysis/workspace"
)

var severities = map[analysis.Severity]protocol.DiagnosticSeverity{
	analysis.Error:       protocol.DiagnosticSeverityError,
	analysis.Warning:     protocol.DiagnosticSeverityWarning,
	analysis.Information: protocol.DiagnosticSeverityInformation,
}

// Publish implements workspace.Observer.
func (s *server) Publish(set workspace.Diagnostics) {
	params := &protocol.PublishDiagnosticsParams{URI: s.uriOf(set.Path), Diagnostics: []protocol.Diagnostic{}}
	if set.Open {
		params.Version.Set(set.Version)
	}
	for _, finding := range set.Findings {
		diagnostic := protocol.Diagnostic{
			Range:    s.client.encoding.span(set.Sources(set.Path), finding.Range),
			Severity: severities[finding.Severity],
			Code:     protocol.String(finding.Rule),
			Source:   protocol.NewOptional("omplens"),
			Message:  protocol.String(finding.Message),
		}
		for _, related := range finding.Related {
			path := related.Range.File
			diagnostic.RelatedInformation = append(diagnostic.RelatedInformation, protocol.DiagnosticRelatedInformation{
				Location: protocol.Location{URI: s.uriOf(path), Range: s.client.encoding.span(set.Sources(path), related.Range)},
				Message:  related.Message,
			})
		}
		params.Diagnostics = append(params.Diagnostics, diagnostic)
	}
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}
