package wire

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/kickgo/kickgo/internal/jsonx"
	"github.com/kickgo/kickgo/kick/mcp/internal/catalog"
)

// maxBatch is how many messages a batch may hold.
const maxBatch = 64

// splitBatch returns the messages of a batch.
func splitBatch(data []byte, maxValues int) ([]json.RawMessage, *catalog.Error) {
	size := measure(data)
	if refusal := size.refusal(maxValues); refusal != nil {
		return nil, refusal
	}
	tree, err := jsonx.Parse(data, maxValues)
	if err != nil {
		return nil, catalog.Refusal(http.StatusBadRequest, catalog.CodeParse, "the batch is not valid JSON: %v", err)
	}
	defer tree.Release()
	if n := tree.Root().Len(); n == 0 || n > maxBatch {
		return nil, catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "a batch holds from 1 to %d messages", maxBatch)
	}
	var all []json.RawMessage
	for _, n := range tree.Root().Children() {
		all = append(all, n.Raw())
	}
	return all, nil
}

// answerBatch serves a batch, unless the gate would refuse any one of its messages.
func (p *post) answerBatch(ctx context.Context, batch []message) *catalog.Error {
	for i := range batch {
		if batch[i].Method == methodListen { // it would escape the cap and the end that a stream gets
			return catalog.Refusal(http.StatusBadRequest, catalog.CodeInvalidRequest, "%s cannot be part of a batch", methodListen)
		}
		if _, refusal := p.screen(&batch[i], &catalog.Request{Caller: p.request.Caller}); refusal != nil {
			return refusal
		}
	}
	p.toSDK(ctx, &ticket{})
	return nil
}
