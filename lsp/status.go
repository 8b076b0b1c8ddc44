package lsp

import (
	"go.lsp.dev/uri"

	"omplens/analysis/workspace"
)

type statusParams struct {
	URI     uri.URI         `json:"uri"`
	State   workspace.State `json:"state"`
	Message string          `json:"message,omitempty"`
}

// Status implements workspace.Observer.
func (s *server) Status(path string, status workspace.Status) {
	if s.client.status {
		s.notify("omplens/status", &statusParams{s.uriOf(path), status.State, status.Message})
	}
}

// Refresh implements workspace.Observer.
func (s *server) Refresh() {
	select {
	case s.refresh <- struct{}{}:
	default:
	}
}

// sendRefreshes awaits each answer, so that a slow client hears once of any number of results.
func (s *server) sendRefreshes() {
	for {
		select {
		case <-s.ctx.Done():
			return
		case <-s.refresh:
		}
		for _, method := range s.client.refreshes {
			_, _ = s.conn.Call(s.ctx, method, nil, nil) // a client that refuses will ask again at its next edit
		}
	}
}
