package lsp

import (
	"context"
	"crypto/rand"
	"fmt"
	"path/filepath"
	"time"

	"go.lsp.dev/protocol"

	"omplens/analysis/workspace"
)

// An analysis after an edit shows progress only once it has taken this long, so that typing shows none.
const progressAfter = time.Second

// Working implements workspace.Observer.
func (s *server) Working(path string, first bool) (done func()) {
	t := s.startTask(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Analysing", Message: new(filepath.Base(path))}, first)
	return func() { t.End("") }
}

// Indexing implements workspace.Observer.
func (s *server) Indexing(files int, first bool) workspace.Progress {
	t := s.startTask(&protocol.WorkDoneProgressBegin{Kind: "begin", Title: "Indexing", Percentage: new(uint32(0))}, first)
	t.files = files
	return t
}

// Notice implements workspace.Observer.
func (s *server) Notice(message string) {
	s.notify(protocol.MethodWindowShowMessage, &protocol.ShowMessageParams{Type: protocol.MessageTypeInfo, Message: "omplens: " + message})
}

// A task is work whose progress may be shown. Its methods never wait for the client.
type task struct {
	server      *server
	done, files int
	reports     chan *protocol.WorkDoneProgressReport // holds the latest that has not been sent
	finish      context.CancelFunc
}

func (s *server) startTask(begin *protocol.WorkDoneProgressBegin, first bool) *task {
	work, finish := context.WithCancel(s.ctx)
	t := &task{server: s, reports: make(chan *protocol.WorkDoneProgressReport, 1), finish: finish}
	if s.client.progress {
		s.background.Go(func() {
			if !first {
				select {
				case <-work.Done():
					return
				case <-time.After(progressAfter):
				}
			}
			t.show(work, begin)
		})
	}
	return t
}

// Advance implements workspace.Progress.
func (t *task) Advance() {
	t.done++
	select {
	case <-t.reports:
	default:
	}
	t.reports <- &protocol.WorkDoneProgressReport{
		Kind: "report", Message: new(fmt.Sprintf("%d/%d", t.done, t.files)), Percentage: new(uint32(100 * t.done / t.files)),
	}
}

// End implements workspace.Progress.
func (t *task) End(message string) {
	if t.finish(); message != "" {
		t.server.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{Type: protocol.MessageTypeWarning, Message: message})
	}
}

func (t *task) show(work context.Context, begin *protocol.WorkDoneProgressBegin) {
	token := protocol.String("omplens/" + rand.Text())
	if _, err := t.server.conn.Call(work, protocol.MethodWindowWorkDoneProgressCreate,
		&protocol.WorkDoneProgressCreateParams{Token: token}, nil); err != nil {
		return // the client refused the token, or the work was done first
	}
	send := func(value any) {
		if raw, err := protocol.Marshal(value); err == nil {
			t.server.notify(protocol.MethodProgress, &protocol.ProgressParams{Token: token, Value: raw})
		}
	}
	for send(begin); ; {
		select {
		case report := <-t.reports:
			send(report)
		case <-work.Done():
			send(&protocol.WorkDoneProgressEnd{Kind: "end"})
			return
		}
	}
}
