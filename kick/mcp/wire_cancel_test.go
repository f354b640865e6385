package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"testing"
	"testing/synctest"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// withConfirmation adds the tool confirm, which has an effect once it gets an answer.
func withConfirmation(t *testing.T, app *sampleApp) *sampleApp {
	t.Helper()
	provideTools(t, app.server, mcp.NewTool(toolNamed("confirm"), func(ctx context.Context, _ routing.None) (string, error) {
		if _, err := mcp.Elicit[struct{}](ctx, "sure", "Sure?"); err != nil {
			return "", err
		}
		app.effects.Add(1)
		return "done", nil
	}))
	return app.boot(t, kick.Config{})
}

// asked calls confirm in a session, and returns the call's stream and the id of its question.
func (c rawClient) asked() (call *rawStream, id string) {
	c.t.Helper()
	c, body := c.prepare("tools/call", `"name":"confirm"`)
	call = c.open(http.MethodPost, body)
	var question struct{ ID json.RawMessage }
	expect.NoError(c.t, json.Unmarshal([]byte(call.next()), &question))
	return call, string(question.ID)
}

func yesAnswer(id string) string {
	return `{"jsonrpc":"2.0","id":` + id + `,"result":{"action":"accept","content":{}}}`
}

func TestCancellingACallWithdrawsItsQuestion(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		c := withConfirmation(t, newSample(mcp.Options{})).raw(t, kicktest.Legacy).begin()
		notices, heard := c.listen(), make(noticeBox, 1)
		defer notices.Close()
		settle()
		go func() {
			for notice := notices.next(); notice != ""; notice = notices.next() {
				heard <- notice
			}
		}()
		heard.all()

		call, question := c.asked()
		c.post(cancelNotice).is(http.StatusAccepted)
		expect.Equal(t, call.whole().text(), "")
		expect.Contains(t, heard.all(), "notifications/cancelled", `"requestId":`+question)
	})
}

func TestACancelTellsApartIDsThatAFloatCannot(t *testing.T) {
	t.Parallel()
	const kept, cancelled = 1 << 53, 1<<53 + 1
	const wait = `"name":"wait","arguments":{"text":"begun"}`
	notice := fmt.Sprintf(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":%d}}`, cancelled)
	for _, direct := range []bool{true, false} {
		boot := func(t *testing.T) *sampleApp {
			app := newSample(mcp.Options{})
			if !direct {
				mcp.WithoutDirectPath(app.server)
			}
			return app.boot(t, kick.Config{})
		}
		synctest.Test(t, func(t *testing.T) {
			app := boot(t)
			c := app.raw(t, kicktest.Legacy).begin()
			first, second := c.open(http.MethodPost, rawRequest(c.era, kept, "tools/call", wait)), c.open(http.MethodPost, rawRequest(c.era, cancelled, "tools/call", wait))
			expect.Contains(t, first.next(), "begun")
			expect.Contains(t, second.next(), "begun")
			c.post(rawRequest(c.era, cancelled, "tools/list", "")).refused(http.StatusBadRequest, "still running", fmt.Sprint(`"id":`, cancelled))
			c.post(notice).is(http.StatusAccepted)
			expect.Equal(t, second.whole().text(), "")
			close(app.release)
			first.whole().is(http.StatusOK, "released", fmt.Sprint(`"id":`, kept))
		})
		synctest.Test(t, func(t *testing.T) {
			app := boot(t)
			p := app.pipe(t, kicktest.Legacy, "")
			p.exchange(rawRequest(kicktest.Legacy, kept, "tools/call", wait))
			p.exchange(rawRequest(kicktest.Legacy, cancelled, "tools/call", wait))
			_, said := p.exchange(notice)
			expect.Equal(t, said, "")
			close(app.release)
			_, said = p.exchange("")
			expect.Contains(t, said, "released", fmt.Sprint(`"id":`, kept))
			expect.Lacks(t, said, fmt.Sprint(cancelled))
		})
	}
}

func TestAnAnswerThatFollowsACancelRunsNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := withConfirmation(t, newSample(mcp.Options{}))
		c := app.raw(t, "2025-03-26").begin()
		for range 200 { // in one batch the answer is close enough behind to win at times
			call, question := c.asked()
			c.post("[" + cancelNotice + "," + yesAnswer(question) + "]").is(http.StatusAccepted)
			expect.Equal(t, call.whole().text(), "")
			synctest.Wait()
		}
		expect.Equal(t, app.effects.Load(), 0)

		call, question := c.asked()
		c.post(yesAnswer(question)).is(http.StatusAccepted)
		call.whole().is(http.StatusOK, "done")
	})
}
