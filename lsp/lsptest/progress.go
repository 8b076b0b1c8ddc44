package lsptest

import (
	"context"
	"encoding/json"

	"go.lsp.dev/protocol"
)

// Indexed waits for the end of the first progress whose title is "Indexing".
func (c *Client) Indexed(ctx context.Context) error {
	return c.Await(ctx, func(messages []Message) bool {
		indexing := map[string]bool{}
		for _, m := range messages {
			var p struct {
				Token string
				Value struct{ Kind, Title string }
			}
			if m.Method != protocol.MethodProgress || json.Unmarshal(m.Params, &p) != nil {
				continue
			}
			if p.Value.Kind == "end" && indexing[p.Token] {
				return true
			}
			indexing[p.Token] = indexing[p.Token] || p.Value.Title == "Indexing"
		}
		return false
	})
}
