package lsp

import (
	"context"

	"go.lsp.dev/protocol"

	"omplens/analysis/workspace"
	"omplens/outline/source"
)

// queryParams hold those of every request about an open file.
type queryParams struct {
	TextDocument documentID         `json:"textDocument"`
	Position     *protocol.Position `json:"position"`
	Range        *protocol.Range    `json:"range"`
	Context      struct {
		Only []protocol.CodeActionKind `json:"only"`
	} `json:"context"`
	Name string         `json:"name"`
	Form workspace.Form `json:"form"`
}

type documentID struct {
	URI string `json:"uri"`
}

// A query is a request about an open file, with the view at the moment that it came.
type query struct {
	*workspace.View
	ctx    context.Context
	params *queryParams
	at     source.Range // its position or its range, or else the whole file
}

// viewing makes a method that answers beside later messages, and with null for a file that is not open.
func viewing(answer func(*server, query) (any, error)) method {
	return decoded(func(s *server, params *queryParams) (any, error) {
		path, err := pathOf(params.TextDocument.URI)
		view := s.session.View(path)
		if view == nil {
			return nil, err
		}
		if p := params.Position; p != nil {
			params.Range = &protocol.Range{Start: *p, End: *p}
		}
		start, end := 0, len(view.File.Text)
		if r := params.Range; r != nil {
			start, end = s.client.encoding.offset(view.File, r.Start), s.client.encoding.offset(view.File, r.End)
		}
		return deferred(func(ctx context.Context) (any, error) {
			return answer(s, query{view, ctx, params, view.File.Range(start, max(start, end))})
		}), nil
	})
}
