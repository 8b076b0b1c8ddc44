package lsp

import (
	"go.lsp.dev/protocol"
)

func (s *server) completion(q query) (any, error) {
	word, found := q.Complete(q.at.Pos)
	items := []protocol.CompletionItem{}
	add := func(kind protocol.CompletionItemKind, labels []string) {
		for _, label := range labels {
			items = append(items, protocol.CompletionItem{
				Label: label, Kind: kind, TextEdit: &protocol.TextEdit{Range: s.client.encoding.span(q.File, word), NewText: label},
			})
		}
	}
	add(protocol.CompletionItemKindKeyword, found.Keywords)
	add(protocol.CompletionItemKindVariable, found.Variables)
	return items, nil
}
