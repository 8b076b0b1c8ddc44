package lsp

import (
	"fmt"
	"strings"

	"go.lsp.dev/protocol"

	"omplens/analysis"
)

// One directive in a template or a macro can stand for hundreds of kernels.
const maxHoverKernels = 8

func (s *server) hover(q query) (any, error) {
	directive, transfers := q.TransfersAt(q.at.Pos)
	text := analysis.TransferTable(transfers)
	if signatures := q.SignaturesAt(q.at.Pos); len(signatures) > 0 {
		directive, text = signatures[0].Range, signaturesAsText(signatures)
	}
	if text == "" {
		return nil, nil
	}
	return &protocol.Hover{Contents: verbatim(text, s.client.markdown), Range: new(s.client.encoding.span(q.File, directive))}, nil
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
