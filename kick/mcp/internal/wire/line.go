package wire

import (
	"context"
	"encoding/json"
	"runtime"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// accept takes in the message or the batch on a line of stdin.
func (t *Stdio) accept(ctx context.Context, line []byte) {
	parts, answer := []json.RawMessage{line}, &reply{batch: line[0] == '['}
	if answer.batch {
		var refusal *catalog.Error
		if parts, refusal = splitBatch(line, t.server.Catalog.ValueLimit()); refusal != nil {
			t.out.Notify(refusal.Append(nil, nil))
			return
		}
	}
	release := t.out.hold(answer)
	for _, part := range parts {
		m := new(message)
		refusal := t.start(ctx, part, m, answer)
		if refusal != nil && m.Error == nil && (m.ID != nil || m.Method == "") { // an error or a notification gets no answer
			t.out.add(answer, refusal.Append(nil, m.id()))
		}
	}
	release()
	runtime.Gosched() // the next read blocks its thread, and on one core the work would wait for another
}

// start sets one message on its way: to the catalog if it is clean, and otherwise to go-sdk.
func (t *Stdio) start(ctx context.Context, data []byte, m *message, answer *reply) *catalog.Error {
	if refusal := m.parse(data, t.server.Catalog.ValueLimit()); refusal != nil {
		return refusal
	}
	r := &catalog.Request{Modern: m.Params.Meta.Version != ""}
	if !t.server.NoDirectPath && m.isClean() && (r.Modern || t.session.Greeted()) && subject(r, m.Method, m.Params.Name, m.Params.URI, m.Params.Ref) {
		id := decodeID(m.ID)
		tk, refusal := t.admit(ctx, id, m.Method, answer)
		if refusal == nil {
			r.Caller, r.Peer = tk.caller, tk.peer
			t.server.background.Go(func() { t.answer(data, m, id, r, tk) })
		}
		return refusal
	}

	msg, err := jsonrpc.DecodeMessage(data)
	if err != nil {
		return catalog.Refusal(0, catalog.CodeInvalidRequest, "the line is not a JSON-RPC message: %.200s", err)
	}
	var tk *ticket
	if request, ok := msg.(*jsonrpc.Request); ok && request.IsCall() {
		var refusal *catalog.Error
		if tk, refusal = t.admit(ctx, request.ID, request.Method, answer); refusal != nil {
			return refusal
		}
	} else if m.Method == methodCancelled {
		t.out.cancel(decodeID(m.Params.RequestID))
	}
	t.toSDK(msg, tk)
	return nil
}

// admit checks the caller of a request, and records that it awaits an answer.
func (t *Stdio) admit(ctx context.Context, id jsonrpc.ID, method string, answer *reply) (*ticket, *catalog.Error) {
	caller, refusal := t.server.Gate.Local(ctx, t.host, t.token) // a token can expire while the process lives
	if refusal != nil {
		return nil, refusal
	}
	d := &debt{out: &t.out}
	var running context.Context
	if method == methodListen {
		running, d.end = t.server.streamContext(t.running, caller.Principal)
	} else {
		running, d.end = context.WithCancel(t.running)
		d.reply = answer
	}
	if refusal := t.out.owe(id, d); refusal != nil {
		d.end()
		return nil, refusal
	}
	return &ticket{ctx: running, asking: t.server.Closing, caller: caller, peer: d, session: t.session}, nil
}

// answer serves a clean request directly, and hands it over if it needs go-sdk after all.
func (t *Stdio) answer(data []byte, m *message, id jsonrpc.ID, r *catalog.Request, tk *ticket) {
	defer func() { // nothing else in this goroutine would keep the process alive
		if cause := recover(); cause != nil {
			t.out.pay(id, t.server.panicked(m.Method, cause).Append(nil, m.ID))
		}
	}()
	response, err := t.server.direct(tk.ctx, m, r, t.session)
	defer response.Release()
	if err == nil {
		t.out.pay(id, response.Bytes)
		return
	}
	tk.begun, tk.outcome = r, err
	if msg, err := jsonrpc.DecodeMessage(data); err == nil {
		t.toSDK(msg, tk)
	} else {
		t.out.pay(id, catalog.Refusal(0, catalog.CodeInvalidRequest, "%.200s", err).Append(nil, m.ID))
	}
}

// toSDK gives go-sdk a message, with its ticket if it is a request.
func (t *Stdio) toSDK(msg jsonrpc.Message, tk *ticket) {
	if tk != nil {
		info, _ := carry(tk)
		msg.(*jsonrpc.Request).Extra = &sdk.RequestExtra{TokenInfo: info}
	}
	select {
	case t.incoming <- msg:
	case <-t.running.Done():
	}
}
