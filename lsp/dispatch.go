package lsp

import (
	"context"
	"fmt"
	"log"

	"github.com/sourcegraph/conc/panics"
	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// A method runs on the connection's reader, so methods see the documents in the
// order of the messages. One with more to do returns a deferred as its result.
type method func(s *server, params []byte) (any, error)

// A deferred finishes a request beside later messages, and can be cancelled.
type deferred func(ctx context.Context) (any, error)

var requests = map[string]method{
	protocol.MethodInitialize:                 decoded((*server).initialize),
	protocol.MethodShutdown:                   (*server).shutdown,
	protocol.MethodTextDocumentHover:          viewing((*server).hover),
	protocol.MethodTextDocumentCodeAction:     viewing((*server).codeActions),
	protocol.MethodCodeActionResolve:          decoded((*server).resolveAction),
	protocol.MethodTextDocumentCodeLens:       viewing((*server).codeLenses),
	protocol.MethodTextDocumentInlayHint:      viewing((*server).inlayHints),
	protocol.MethodTextDocumentDocumentSymbol: viewing((*server).symbols),
	protocol.MethodTextDocumentReferences:     viewing((*server).references),
	protocol.MethodTextDocumentCompletion:     viewing((*server).completion),
	"omplens/kernel":                          viewing((*server).kernel),
	"omplens/life":                            viewing((*server).life),
}

var notifications = map[string]method{
	protocol.MethodCancelRequest:                  decoded((*server).cancelRequest),
	protocol.MethodTextDocumentDidOpen:            decoded((*server).didOpen),
	protocol.MethodTextDocumentDidChange:          decoded((*server).didChange),
	protocol.MethodTextDocumentDidClose:           decoded((*server).didClose),
	protocol.MethodTextDocumentDidSave:            (*server).diskChanged,
	protocol.MethodWorkspaceDidChangeWatchedFiles: (*server).diskChanged,
}

func decoded[P any](run func(*server, *P) (any, error)) method {
	return func(s *server, raw []byte) (any, error) {
		var params P
		if err := protocol.Unmarshal(raw, &params); err != nil {
			return nil, invalidParams("the params cannot be read: %v", err)
		}
		return run(s, &params)
	}
}

func invalidParams(format string, arguments ...any) error {
	return jsonrpc2.Errorf(jsonrpc2.InvalidParams, format, arguments...)
}

// handle never lets a panic or a notification's error reach the connection,
// which would close on either.
func (s *server) handle(ctx context.Context, request *jsonrpc2.Request) (result any, err error) {
	if recovered := panics.Try(func() { result, err = s.dispatch(ctx, request) }); recovered != nil {
		log.Print(recovered)
		err = jsonrpc2.Errorf(jsonrpc2.InternalError, "a bug in omplens (%v): please report it", recovered.Value)
	}
	if err != nil && !request.IsCall() {
		s.notify(protocol.MethodWindowLogMessage, &protocol.LogMessageParams{
			Type: protocol.MessageTypeError, Message: fmt.Sprintf("%s was dropped: %v", request.Method(), err),
		})
		return nil, nil
	}
	return result, err
}

func (s *server) dispatch(ctx context.Context, request *jsonrpc2.Request) (any, error) {
	result, err := s.inOrder(request)
	rest, ok := result.(deferred)
	if !ok {
		return result, err
	}
	// The request's own context is pooled, so nothing may derive from it.
	own, cancel := context.WithCancel(jsonrpc2.DetachContext(ctx))
	defer cancel()
	s.running.Store(request.ID(), cancel)
	defer s.running.Delete(request.ID())
	jsonrpc2.Async(ctx)
	if result, err = rest(own); own.Err() != nil {
		return nil, protocol.ErrRequestCancelled
	}
	return result, err
}

func (s *server) inOrder(request *jsonrpc2.Request) (any, error) {
	s.serial.Lock()
	defer s.serial.Unlock()
	run, err := s.lookUp(request)
	if run == nil {
		return nil, err
	}
	return run(s, request.Params())
}

// lookUp applies the lifecycle. It returns no method for a message that is to be dropped.
func (s *server) lookUp(request *jsonrpc2.Request) (method, error) {
	name := request.Method()
	if !request.IsCall() {
		switch {
		case name == protocol.MethodExit:
			return (*server).exit, nil
		case s.state == serving:
			return notifications[name], nil
		}
		return nil, nil
	}
	switch {
	case s.state == starting && name != protocol.MethodInitialize:
		return nil, jsonrpc2.Errorf(jsonrpc2.ServerNotInitialized, "%s came before initialize", name)
	case s.state == serving && name == protocol.MethodInitialize:
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest, "initialize may be sent only once")
	case s.state == shutDown:
		return nil, jsonrpc2.Errorf(jsonrpc2.InvalidRequest, "%s came after shutdown: only exit may follow it", name)
	case requests[name] == nil:
		return nil, jsonrpc2.Errorf(jsonrpc2.MethodNotFound, "omplens has no request %s", name)
	}
	return requests[name], nil
}

func (s *server) cancelRequest(params *protocol.CancelParams) (any, error) {
	var id jsonrpc2.ID
	switch given := params.ID.(type) {
	case protocol.Integer:
		id = jsonrpc2.NewNumberID(int64(given))
	case protocol.String:
		id = jsonrpc2.NewStringID(string(given))
	default:
		return nil, invalidParams("the id must be an integer or a string")
	}
	running, _ := s.running.Load(id)
	if cancel, ok := running.(context.CancelFunc); ok {
		cancel()
	}
	return nil, nil
}

// codec gives the connection the protocol package's own encoding of its unions.
type codec struct{}

func (codec) Marshal(v any) ([]byte, error)      { return protocol.Marshal(v) }
func (codec) Unmarshal(data []byte, v any) error { return protocol.Unmarshal(data, v) }
