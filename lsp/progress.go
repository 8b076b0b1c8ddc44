package lsp

import (
	"context"
	"crypto/rand"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"
)

// An analysis after an edit shows progress only once it has taken this long, so that typing shows none.
const progressAfter = time.Second

// Working implements workspace.Observer.
func (s *server) Working(path string, first bool) (done func()) {
	if !s.client.progress {
		return func() {}
	}
	work, done := context.WithCancel(s.ctx)
	s.background.Go(func() {
		if !first {
			select {
			case <-work.Done():
				return
			case <-time.After(progressAfter):
			}
		}
		s.showProgress(work, filepath.Base(path))
	})
	return done
}

func (s *server) showProgress(work context.Context, name string) {
	token := protocol.String("omplens/" + rand.Text())
	if _, err := s.conn.Call(work, protocol.MethodWindowWorkDoneProgressCreate,
		&protocol.WorkDoneProgressCreateParams{Token: token}, nil); err != nil {
		return // the client refused the token, or the work was done first
	}
	send := func(value any) {
		if raw, err := protocol.Marshal(value); err == nil {
			s.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: raw})
		}
	}
	send(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Analysing", Message: &name})
	<-work.Done()
	send(&protocol.WorkDoneProgressEnd{Kind: "end"})
}
