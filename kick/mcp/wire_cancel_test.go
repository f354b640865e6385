package mcp_test

import (
	"context"
	"encoding/json"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// gateConfirming adds the tool confirm, which has an effect once it gets an answer.
func gateConfirming(t *testing.T, app *gateApp) *gateApp {
	t.Helper()
	askProvide(t, app.server, mcp.NewTool(askTool("confirm"), func(ctx context.Context, _ routing.None) (string, error) {
		if _, err := mcp.Elicit[struct{}](ctx, "sure", "Sure?"); err != nil {
			return "", err
		}
		app.effects.Add(1)
		return "done", nil
	}))
	return app.boot(t, kick.Config{})
}

// asked calls confirm in a session, and returns the call's stream and the id of its question.
func (c gateClient) asked() (call *gateStream, id string) {
	c.t.Helper()
	c, body := c.prepare("tools/call", `"name":"confirm"`)
	call = c.open(http.MethodPost, body)
	var question struct{ ID json.RawMessage }
	gateMust(c.t, json.Unmarshal([]byte(call.next()), &question))
	return call, string(question.ID)
}

func gateYes(id string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":{"action":"accept","content":{}}}`
}

func TestCancellingACallWithdrawsItsQuestion(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := gateConfirming(t, gateNew(mcp.Options{})).raw(t, kicktest.Legacy).begin()
		notices, heard := c.listen(), make(resHeard, 1)
		defer notices.Close()
		resSettle()
		go func() {
			for notice := notices.next(); notice != ""; notice = notices.next() {
				heard <- notice
			}
		}()
		heard.all()

		call, question := c.asked()
		c.post(gateCancel).is(http.StatusAccepted)
		gateEqual(t, call.whole().text(), "")
		gateHas(t, heard.all(), "notifications/cancelled", `"requestId":`+question)
	})
}

func TestAnAnswerThatFollowsACancelRunsNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := gateConfirming(t, gateNew(mcp.Options{}))
		c := app.raw(t, "2025-03-26").begin()
		for range 200 { // in one batch the answer is close enough behind to win at times
			call, question := c.asked()
			c.post("[" + gateCancel + "," + gateYes(question) + "]").is(http.StatusAccepted)
			gateEqual(t, call.whole().text(), "")
			synctest.Wait()
		}
		gateEqual(t, app.effects.Load(), 0)

		call, question := c.asked()
		c.post(gateYes(question)).is(http.StatusAccepted)
		call.whole().is(http.StatusOK, "done")
	})
}
