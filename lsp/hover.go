package lsp

import (
	"context"
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"omplens/analysis"
)

// One directive in a template or a macro can stand for hundreds of kernels.
const maxHoverKernels = 8

func (s *server) hover(params *protocol.HoverParams) (any, error) {
	path, err := pathOf(string(params.TextDocument.URI))
	document, open := s.documents[path]
	if !open {
		return nil, err
	}
	view := s.session.View(path)
	return deferred(func(context.Context) (any, error) {
		at := document.Pos(s.client.encoding.offset(document.File, params.Position))
		directive, transfers := view.TransfersAt(at)
		text := analysis.TransferTable(transfers)
		if signatures := view.SignaturesAt(at); len(signatures) > 0 {
			directive, text = signatures[0].Range, signaturesAsText(signatures)
		}
		if text == "" {
			return nil, nil
		}
		return &protocol.Hover{
			Contents: verbatim(text, s.client.markdown),
			Range:    new(s.client.encoding.span(document.File, directive)),
		}, nil
	}), nil
}

func signaturesAsText(signatures []analysis.Signature) string {
	var parts []string
	for _, signature := range signatures[:min(len(signatures), maxHoverKernels)] {
		parts = append(parts, signature.String())
	}
	if more := len(signatures) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more: omplens outline lists them all\n", more))
	}
	return strings.Join(parts, "\n")
}

func verbatim(text string, markdown bool) *protocol.MarkupContent {
	if !markdown {
		return &protocol.MarkupContent{Kind: protocol.MarkupKindPlainText, Value: text}
	}
	// Nothing in the user's names can close a fence that is longer than any run of backticks in them.
	fence := "```"
	for strings.Contains(text, fence) {
		fence += fence
	}
	return &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: fence + "text\n" + text + fence}
}
