package lsp

import (
	"go.lsp.dev/protocol"

	"omplens/analysis"
	"omplens/analysis/workspace"
	"omplens/outline/source"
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
		params.Diagnostics = append(params.Diagnostics, s.diagnostic(set.Sources, finding))
	}
	s.notify(protocol.MethodTextDocumentPublishDiagnostics, params)
}

func (s *server) diagnostic(text source.Reader, finding analysis.Finding) protocol.Diagnostic {
	diagnostic := protocol.Diagnostic{
		Range:    s.client.encoding.span(text(finding.Range.File), finding.Range),
		Severity: severities[finding.Severity],
		Code:     protocol.String(finding.Rule),
		Source:   protocol.NewOptional("omplens"),
		Message:  protocol.String(finding.Message),
	}
	for _, related := range finding.Related {
		diagnostic.RelatedInformation = append(diagnostic.RelatedInformation,
			protocol.DiagnosticRelatedInformation{Location: s.location(text, related.Range), Message: related.Message})
	}
	return diagnostic
}

func (s *server) location(text source.Reader, at source.Range) protocol.Location {
	return protocol.Location{URI: s.uriOf(at.File), Range: s.client.encoding.span(text(at.File), at)}
}
