package lsp

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"sync"
	"time"

	"go.lsp.dev/jsonrpc2"
)

const (
	maxMessage = 64 << 20 // bytes
	maxHeader  = 4 << 10  // bytes in one header line
	flushWait  = time.Second
)

// A header may follow the remains of a bad message on the same line.
var contentLength = regexp.MustCompile(`(?i)content-length:[ \t]*(\d+)\s*$`)

// stream frames messages as jsonrpc2's own stream does, but answers a bad one
// with an error and reads on, where that stream would end the connection.
type stream struct {
	in   *bufio.Reader
	lost bool // what precedes the next header belongs to a message already refused

	outbox  chan []byte
	stop    func()
	stopped chan struct{}
	flushed chan struct{} // closed when no more can be written
}

func newStream(in io.Reader, out io.Writer) *stream {
	s := &stream{
		in: bufio.NewReaderSize(in, maxHeader), outbox: make(chan []byte, 256),
		stopped: make(chan struct{}), flushed: make(chan struct{}),
	}
	s.stop = sync.OnceFunc(func() { close(s.stopped) })
	go s.drain(out)
	return s
}

// Read returns the next good message. Its only errors are those of the input.
func (s *stream) Read(ctx context.Context) (jsonrpc2.Message, int64, error) {
	for {
		message, size, err := s.next()
		refusal, ok := errors.AsType[*jsonrpc2.Error](err)
		if !ok {
			return message, int64(size), err
		}
		if _, err := s.Write(ctx, jsonrpc2.NewResponse(jsonrpc2.ID{}, nil, refusal)); err != nil {
			return nil, 0, err
		}
	}
}

func (s *stream) next() (jsonrpc2.Message, int, error) {
	size, err := s.header()
	if err != nil {
		return nil, 0, err
	}
	body := make([]byte, size)
	if _, err := io.ReadFull(s.in, body); err != nil {
		return nil, 0, err
	}
	message, err := decode(body)
	s.lost = err != nil // the length may have been wrong
	return message, size, err
}

// header reads up to the end of a header and returns the size of the body.
func (s *stream) header() (int, error) {
	length, empty := "", true
	for {
		line, err := s.line()
		if err != nil {
			return 0, err
		}
		blank := len(bytes.TrimSpace(line)) == 0
		switch match := contentLength.FindSubmatch(line); {
		case match != nil:
			length = string(match[1])
		case blank && length != "":
			size, err := strconv.Atoi(length)
			if s.lost = err != nil || size > maxMessage; s.lost {
				return 0, jsonrpc2.Errorf(jsonrpc2.InvalidRequest,
					"a message of %s bytes was dropped: the limit is %d MiB", length, maxMessage>>20)
			}
			return size, nil
		case blank && !empty && !s.lost:
			s.lost = true
			return 0, jsonrpc2.NewError(jsonrpc2.ParseError,
				"a message was dropped: its header must have a Content-Length, in bytes")
		}
		empty = empty && blank
	}
}

// line returns the next line, or only the end of a long one.
func (s *stream) line() ([]byte, error) {
	var previous []byte
	for {
		piece, err := s.in.ReadSlice('\n')
		if !errors.Is(err, bufio.ErrBufferFull) {
			return append(previous, piece...), err
		}
		previous = append(previous[:0], piece...)
	}
}

func decode(body []byte) (jsonrpc2.Message, error) {
	message, err := jsonrpc2.DecodeMessage(body)
	if errors.Is(err, jsonrpc2.ErrParse) {
		return nil, jsonrpc2.NewError(jsonrpc2.ParseError,
			"a message was dropped: it is not a JSON object, or its Content-Length is wrong")
	}
	if err != nil {
		return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest,
			`a message was dropped: it must be one JSON-RPC request, notification or response with "jsonrpc": "2.0"`)
	}
	if _, ok := message.(*jsonrpc2.Notification); ok {
		if view, err := jsonrpc2.ScanMessageView(body); err == nil && view.IDRaw != nil {
			return nil, jsonrpc2.NewError(jsonrpc2.InvalidRequest,
				"a request was dropped: its id must be an integer or a string, not null")
		}
	}
	return message, nil
}

// Write queues a message, so that a client that has stopped reading cannot keep the server from exiting.
func (s *stream) Write(_ context.Context, message jsonrpc2.Message) (int64, error) {
	body := jsonrpc2.AppendMessage(nil, message)
	frame := fmt.Appendf(nil, "Content-Length: %d\r\n\r\n%s", len(body), body)
	select {
	case s.outbox <- frame:
		return int64(len(frame)), nil
	case <-s.stopped:
	case <-s.flushed:
	}
	return 0, io.ErrClosedPipe
}

func (s *stream) drain(out io.Writer) {
	defer close(s.flushed)
	for {
		select {
		case frame := <-s.outbox:
			if _, err := out.Write(frame); err != nil {
				return
			}
		case <-s.stopped:
			if len(s.outbox) == 0 {
				return
			}
		}
	}
}

// Close gives the client a moment to take what is queued.
func (s *stream) Close() error {
	s.stop()
	select {
	case <-s.flushed:
	case <-time.After(flushWait):
	}
	return nil
}
