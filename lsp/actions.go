package lsp

import (
	"maps"
	"slices"
	"strings"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"omplens/analysis"
)

// A provider offers the code actions of one kind.
type provider struct {
	kind  protocol.CodeActionKind
	offer func(*server, query) []protocol.CodeAction
}

var providers = []provider{
	{protocol.CodeActionKindQuickFix, (*server).quickFixes},
	{protocol.CodeActionKindSourceFixAll, (*server).fixAll},
	{protocol.CodeActionKindRefactorRewrite, (*server).refactorings},
}

func actionKinds() []protocol.CodeActionKind {
	var kinds []protocol.CodeActionKind
	for _, p := range providers {
		kinds = append(kinds, p.kind)
	}
	return kinds
}

func (s *server) codeActions(q query) (any, error) {
	actions := []protocol.CodeAction{}
	for _, p := range providers {
		if q.wants(p.kind) {
			for _, action := range p.offer(s, q) {
				action.Kind = &p.kind
				actions = append(actions, action)
			}
		}
	}
	return actions, nil
}

// wants gives fixAll only to a request that asks for it, or it would be on offer at every line.
func (q query) wants(kind protocol.CodeActionKind) bool {
	only := q.params.Context.Only
	return len(only) == 0 && kind != protocol.CodeActionKindSourceFixAll ||
		slices.ContainsFunc(only, func(parent protocol.CodeActionKind) bool {
			return parent == "" || strings.HasPrefix(string(kind)+".", string(parent)+".")
		})
}

// quickFixes goes by lines, so that the cursor need not be on the very item.
func (s *server) quickFixes(q query) []protocol.CodeAction {
	var actions []protocol.CodeAction
	for _, f := range q.Findings() {
		if f.Range.Line > q.at.EndLine || f.Range.EndLine < q.at.Line {
			continue
		}
		best := slices.IndexFunc(f.Fixes, isSafe)
		for i, fix := range f.Fixes {
			action := s.action(q, fix)
			action.Diagnostics, action.IsPreferred = []protocol.Diagnostic{s.diagnostic(q.Text, f)}, new(i == best)
			actions = append(actions, action)
		}
	}
	return actions
}

func isSafe(fix analysis.Fix) bool { return fix.Safe }

func (s *server) fixAll(q query) []protocol.CodeAction {
	all := analysis.Fix{Title: "Apply omplens's safe fixes"}
	for _, f := range q.Findings() {
		if i := slices.IndexFunc(f.Fixes, isSafe); i >= 0 {
			all.Absorb(f.Fixes[i])
		}
	}
	if len(all.Edits) == 0 {
		return nil
	}
	return []protocol.CodeAction{s.action(q, all)}
}

// action takes a fix whose places refer to the text of the query's view.
func (s *server) action(q query, fix analysis.Fix) protocol.CodeAction {
	byPath := map[string][]protocol.TextEdit{}
	for _, e := range fix.Edits {
		path := e.Range.File
		byPath[path] = append(byPath[path], protocol.TextEdit{Range: s.client.encoding.span(q.Text(path), e.Range), NewText: e.Text})
	}
	edit := &protocol.WorkspaceEdit{}
	if !s.client.versions {
		edit.Changes = map[uri.URI][]protocol.TextEdit{}
	}
	for _, path := range slices.Sorted(maps.Keys(byPath)) {
		if !s.client.versions {
			edit.Changes[s.uriOf(path)] = byPath[path]
			continue
		}
		change := &protocol.TextDocumentEdit{}
		change.TextDocument.URI = s.uriOf(path)
		if document, open := q.Open[path]; open {
			change.TextDocument.Version = &document.Version
		}
		for _, e := range byPath[path] {
			change.Edits = append(change.Edits, &e)
		}
		edit.DocumentChanges = append(edit.DocumentChanges, change)
	}
	return protocol.CodeAction{Title: fix.Title, Edit: edit}
}
