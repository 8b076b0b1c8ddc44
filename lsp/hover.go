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
		signatures := view.SignaturesAt(document.Pos(s.client.encoding.offset(document.File, params.Position)))
		if len(signatures) == 0 {
			return nil, nil
		}
		return &protocol.Hover{
			Contents: hoverText(signatures, s.client.markdown),
			Range:    new(s.client.encoding.span(document.File, signatures[0].Range)),
		}, nil
	}), nil
}

func hoverText(signatures []analysis.Signature, markdown bool) *protocol.MarkupContent {
	var parts []string
	for _, signature := range signatures[:min(len(signatures), maxHoverKernels)] {
		parts = append(parts, signature.String())
	}
	if more := len(signatures) - len(parts); more > 0 {
		parts = append(parts, fmt.Sprintf("and %d more: omplens outline lists them all\n", more))
	}
	text := strings.Join(parts, "\n")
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
