package lsp

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
	"testing"

	"go.lsp.dev/jsonrpc2"

	"omplens/analysis"
)

// serveWith serves in this process with one more request, and returns a way to exchange messages.
func serveWith(t *testing.T, name string, extra method) (send func(string), receive func() *jsonrpc2.Response) {
	requests[name] = extra
	serverIn, clientOut := io.Pipe()
	clientIn, serverOut := io.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- Serve(ctx, serverIn, serverOut, Config{}) }()
	t.Cleanup(func() {
		cancel()
		if err := <-done; err != nil {
			t.Error(err)
		}
		delete(requests, name)
	})
	answers := &stream{in: bufio.NewReader(clientIn)}
	send = func(members string) {
		body := `{"jsonrpc":"2.0",` + members + "}"
		if _, err := fmt.Fprintf(clientOut, "Content-Length: %d\r\n\r\n%s", len(body), body); err != nil {
			t.Fatal(err)
		}
	}
	receive = func() *jsonrpc2.Response {
		message, _, err := answers.next()
		response, ok := message.(*jsonrpc2.Response)
		if !ok {
			t.Fatalf("got %v, %v, want a response", message, err)
		}
		return response
	}
	send(`"id":0,"method":"initialize","params":{"capabilities":{}}`)
	receive()
	return send, receive
}

func wantCode(t *testing.T, response *jsonrpc2.Response, id jsonrpc2.ID, code jsonrpc2.Code) {
	t.Helper()
	if err, ok := errors.AsType[*jsonrpc2.Error](response.Err()); !ok || err.Code != code || response.ID() != id {
		t.Errorf("got %v for id %v, want code %d for id %v", response.Err(), response.ID(), code, id)
	}
}

func TestCancellation(t *testing.T) {
	send, receive := serveWith(t, "slow", func(*server, []byte) (any, error) {
		return deferred(func(ctx context.Context) (any, error) {
			<-ctx.Done()
			return nil, ctx.Err()
		}), nil
	})
	send(`"id":1,"method":"slow"`)
	send(`"id":"two","method":"slow"`)
	send(`"method":"$/cancelRequest","params":{"id":99}`)
	send(`"method":"$/cancelRequest","params":{"id":"two"}`)
	wantCode(t, receive(), jsonrpc2.NewStringID("two"), -32800)
	send(`"method":"$/cancelRequest","params":{"id":1}`)
	wantCode(t, receive(), jsonrpc2.NewNumberID(1), -32800)
}

func TestPanicCostsOneRequest(t *testing.T) {
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	send, receive := serveWith(t, "faulty", func(*server, []byte) (any, error) { panic("fault") })
	send(`"id":1,"method":"faulty"`)
	wantCode(t, receive(), jsonrpc2.NewNumberID(1), jsonrpc2.InternalError)
	send(`"id":2,"method":"shutdown"`)
	if response := receive(); response.Err() != nil || string(response.Result()) != "null" {
		t.Errorf("shutdown gave %s, %v", response.Result(), response.Err())
	}
}

func TestHoverKeepsNamesAsText(t *testing.T) {
	signature := analysis.Signature{Name: "f<*a*>:1", Parameters: []analysis.Parameter{{Name: "x\n````\n[link](command:run)"}}}
	got := verbatim(signaturesAsText([]analysis.Signature{signature}), true).Value
	fence, rest, _ := strings.Cut(got, "text\n")
	if inside, closed := strings.CutSuffix(rest, fence); !closed || strings.Contains(inside, fence) || inside != signature.String() {
		t.Errorf("the signature is not inside one fence:\n%s", got)
	}
}
