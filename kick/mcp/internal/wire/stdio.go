package wire

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/gate"
)

// A Stdio serves one client over a pair of streams. It is go-sdk's transport and connection,
// because go-sdk's own ends the server at a malformed line, and drops replies at EOF.
type Stdio struct {
	server      *Server
	in          io.Reader
	host, token string
	out         outbox
	session     *gate.Session
	incoming    chan jsonrpc.Message
	running     context.Context // ends when calls must
	stop        context.CancelFunc
}

// Stdio returns the server's transport over in and out, for a caller with the given host and token.
func (s *Server) Stdio(in io.Reader, out io.Writer, host, token string) *Stdio {
	t := &Stdio{server: s, in: in, host: host, token: token, session: gate.NewSession(), incoming: make(chan jsonrpc.Message)}
	t.out.w, t.out.owed = out, map[jsonrpc.ID]*debt{}
	t.running, t.stop = context.WithCancel(context.Background())
	return t
}

// Serve reads messages until the input ends, or ctx does. Calls may still be running then.
func (t *Stdio) Serve(ctx context.Context) error {
	if _, refusal := t.server.Gate.Local(ctx, t.host, t.token); refusal != nil {
		return fmt.Errorf("mcp: stdio takes its credential from KICK_MCP_TOKEN and its host from KICK_MCP_HOST, which were refused: %w", refusal)
	}
	session, err := t.server.sdk.Connect(context.Background(), t, nil)
	if err != nil {
		return err
	}
	t.server.background.Go(func() { _ = session.Wait() })
	ended := make(chan error, 1)
	go func() { ended <- t.readLines(ctx) }() // a read of stdin cannot be interrupted, so this may outlive ctx
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// Drain waits until every request has been answered, or ctx ends. Then it ends the connection.
func (t *Stdio) Drain(ctx context.Context) error {
	defer t.stop()
	select {
	case <-t.out.settled():
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t *Stdio) readLines(ctx context.Context) error {
	reader := bufio.NewReaderSize(t.in, 64<<10)
	for {
		line, err := t.readLine(reader)
		if ctx.Err() != nil {
			return nil //nolint:nilerr // shutting down is no failure
		}
		if line = bytes.TrimSpace(jsonx.TrimBOM(line)); len(line) > 0 {
			t.accept(ctx, line)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return fmt.Errorf("mcp: reading stdin: %w", err)
		}
	}
}

// readLine returns the next line without its end, or nothing if it has refused that as too long.
func (t *Stdio) readLine(reader *bufio.Reader) ([]byte, error) {
	var line bytes.Buffer // which doubles, where append would grow a long line by quarters
	for {
		part, err := reader.ReadSlice('\n')
		line.Write(part)
		message := bytes.TrimSuffix(bytes.TrimSuffix(line.Bytes(), []byte("\n")), []byte("\r"))
		if limit := t.server.Catalog.MessageLimit(); int64(len(message)) > limit {
			return nil, t.refuseLine(reader, message, err, limit)
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return message, err
		}
	}
}

// refuseLine skips the rest of a line, whose start was read with err. It answers as soon as it has
// seen the request's id, which some clients write last.
func (t *Stdio) refuseLine(reader *bufio.Reader, part []byte, err error, limit int64) error {
	var seen skimmer
	answered := false
	for ; ; part, err = reader.ReadSlice('\n') {
		more := errors.Is(err, bufio.ErrBufferFull)
		if !answered {
			seen.read(part)
			if id := seen.requestID(); id != nil || !more {
				t.out.Notify(tooLarge(limit).Append(nil, id))
				answered = true
			}
		}
		if !more {
			return err
		}
	}
}

// Connect makes t an sdk.Transport.
func (t *Stdio) Connect(context.Context) (sdk.Connection, error) { return t, nil }

// Read gives go-sdk the next message.
func (t *Stdio) Read(context.Context) (jsonrpc.Message, error) {
	select {
	case msg := <-t.incoming:
		return msg, nil
	case <-t.running.Done():
		return nil, io.EOF
	}
}

// Write sends a message of go-sdk's.
func (t *Stdio) Write(_ context.Context, msg jsonrpc.Message) error {
	data, err := jsonrpc.EncodeMessage(msg)
	if err != nil {
		return err
	}
	if response, ok := msg.(*jsonrpc.Response); ok {
		t.out.pay(response.ID, data)
	} else {
		t.out.Notify(data)
	}
	return nil
}

// Close ends the connection.
func (t *Stdio) Close() error {
	t.stop()
	return nil
}

// SessionID is empty, since stdio has only one session.
func (t *Stdio) SessionID() string { return "" }
