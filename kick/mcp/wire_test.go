package mcp_test

import (
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

func TestTheOlderRevisionsAreServed(t *testing.T) {
	t.Parallel()
	for _, era := range []kicktest.Era{"2025-03-26", "2025-06-18"} {
		for _, stateless := range []bool{false, true} {
			app := bootSample(t, mcp.Options{Stateless: stateless})
			session := app.MCP(era)
			expect.Equal(t, session.Call[textBody]("echo", textBody{"hi"}).Text, "hi")
			expect.Equal(t, session.Read("note://readme"), "read me")

			batch := app.raw(t, era).begin().post("[" + rawRequest(era, 1, "tools/call", `"name":"secret"`) + "," + rawRequest(era, 2, "ping", "") + "]")
			if era == "2025-03-26" {
				batch.is(http.StatusOK, `"id":1`, `"text":"secret"`, `"id":2`)
			} else {
				batch.is(http.StatusBadRequest, "batching")
			}
		}
	}
}

func TestAnUnknownVersionIsToldWhichAreServed(t *testing.T) {
	t.Parallel()
	c, body := bootSample(t, mcp.Options{}).raw(t, kicktest.Modern).prepare("tools/list", "")
	c.with("Mcp-Protocol-Version", "2099-01-01").post(strings.ReplaceAll(body, "2026-07-28", "2099-01-01")).refused(http.StatusBadRequest, "2026-07-28", "2025-11-25")
}

func TestTheEndpointTakesRequestsAsPeopleTypeThem(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		c, body := app.raw(t, era).begin().prepare("tools/call", `"name":"secret"`)
		want := c.post(body).is(http.StatusOK, `"text":"secret"`).text()
		expect.Equal(t, c.post("\xef\xbb\xbf"+strings.ReplaceAll(body, ",", ",\r\n")+"\r\n").text(), want)
		expect.Equal(t, c.with("Content-Type", "Application/JSON; charset=UTF-8").post(body).text(), want)
		expect.Equal(t, c.with("Accept", "*/*").post(body).text(), want)
		c.with("Content-Type", "application/x-www-form-urlencoded").post(body).is(http.StatusUnsupportedMediaType, "application/json")
		c.with("Content-Type").post(body).is(http.StatusUnsupportedMediaType, "application/json")
	})
}

func TestAMessageThatCannotBeReadIsRefusedAndTheSessionGoesOn(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		c, body := app.raw(t, era).begin().prepare("tools/call", `"name":"echo"`)
		for _, text := range []string{"", "{", body + "}", body + body, "[{"} {
			c.post(text).refused(http.StatusBadRequest, "-32700", `"id":null`)
		}
		c.send("tools/call", `"name":"echo","arguments":{"text":"a","text":"b"}`).refused(http.StatusBadRequest, "twice", `"id":7`)
		c.send("tools/call", `"name":"echo","arguments":{"text":"`+"\xff"+`"}`).refused(http.StatusBadRequest, "UTF-8", `"id":7`)
		c.post("["+strings.Repeat(body+",", 64)+body+"]").refused(http.StatusBadRequest, "64")
		c.post(strings.Repeat(" ", 2<<20) + body).is(http.StatusRequestEntityTooLarge)
		expect.Equal(t, app.effects.Load(), 0)
		c.with("Mcp-Name").send("resources/read", `"uri":"note://\u0001"`).is(map[kicktest.Era]int{kicktest.Modern: 400, kicktest.Legacy: 200}[era], "not found")
		c.post(body).is(http.StatusOK, `"result"`)
	})
}

func TestAPageCanReadTheRefusalOfAnOversizedMessage(t *testing.T) {
	t.Parallel()
	const page = "https://app.test"
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := bootSample(t, mcp.Options{AllowedOrigins: []string{page}})
		c, body := app.raw(t, era).begin().with("Origin", page).prepare("tools/call", `"name":"echo"`)
		unannounced := c
		unannounced.do = func(r *http.Request) (*http.Response, error) {
			r.ContentLength = -1
			return app.Fetch(r)
		}
		for _, c := range []rawClient{c, unannounced} {
			answer := c.post(strings.Repeat(" ", 2<<20)+body).refused(http.StatusRequestEntityTooLarge, "-32600")
			expect.Equal(t, answer.header.Get("Access-Control-Allow-Origin"), page)
		}
	})
}

func TestHeadersMustRepeatTheBody(t *testing.T) {
	t.Parallel()
	app := bootSample(t, mcp.Options{})
	c := app.raw(t, kicktest.Modern)
	const call = `"name":"regional","arguments":{"region":"eu"}`
	encoded := base64.StdEncoding.EncodeToString([]byte("secret"))
	for _, answer := range []rawAnswer{
		c.send("tools/call", call),
		c.send("tools/call", call+`,"uri":5`), // which go-sdk ignores, and the direct path cannot read
		c.with("Mcp-Param-Region", "us").send("tools/call", call),
		c.with("Mcp-Name", "whoami").call("echo"),
		c.with("Mcp-Name", "=?base64?"+encoded+"!?=").call("secret"),
		c.with("Mcp-Name", "=?base64?"+base64.StdEncoding.EncodeToString([]byte("=?base64?"+encoded+"?="))+"?=").call("secret"),
		c.with("Mcp-Name", "echo", "whoami").call("echo"),
		c.with("Mcp-Protocol-Version", "2026-07-28", "2025-11-25").call("echo"),
		c.with("Mcp-Name", "echo").with("Mcp-Method", "tools/call", "tools/list").post(rawRequest(c.era, 7, "tools/call", `"name":"echo"`)),
	} {
		answer.refused(http.StatusBadRequest, "-32020")
	}
	expect.Equal(t, app.effects.Load(), 0)
	c.with("Mcp-Param-Region", "eu").send("tools/call", call+`,"uri":5`).is(http.StatusOK, `"text":"eu"`)
	c.with("Mcp-Name", "=?base64?"+encoded+"?=").call("secret").is(http.StatusOK, `"text":"secret"`)
}

func TestEventsArriveAtOnceThroughGzip(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		app := newSample(mcp.Options{}).boot(t, kick.Config{Middleware: []echo.MiddlewareFunc{middleware.Gzip()}})
		server := httptest.NewServer(app)
		defer server.Close()
		c := app.raw(t, era).via(server).begin() // net/http asks for gzip, and undoes it
		notices := c.listen()
		defer notices.Close()
		expect.NoError(t, app.server.RegisterProvider(mcp.ToolProvider{Name: "new"}))
		expect.Contains(t, notices.next(), "tools/list_changed")

		c, body := c.prepare("tools/call", `"name":"wait","arguments":{"text":"begun"}`)
		call := c.open(http.MethodPost, body)
		expect.Contains(t, call.next(), "begun")
		expect.Equal(t, call.header.Get("X-Accel-Buffering"), "no")
		close(app.release)
		call.whole().is(http.StatusOK, "released")
	})
}

func TestAResultOutlastsTheServersWriteTimeout(t *testing.T) {
	t.Parallel()
	eachPath(t, mcp.Options{}, func(t *testing.T, app *sampleApp, era kicktest.Era) {
		const timeout = 250 * time.Millisecond
		for _, http2 := range []bool{false, true} {
			server := httptest.NewUnstartedServer(app)
			server.Config.WriteTimeout, server.EnableHTTP2 = timeout, http2
			if http2 {
				server.StartTLS()
			} else {
				server.Start()
			}
			running := app.raw(t, era).begin().via(server).on("localhost").later("wait")
			select {
			case <-app.started:
				time.Sleep(timeout + timeout/5) // a socket's deadline knows only real time
				app.release <- struct{}{}
				(<-running).is(http.StatusOK, "released")
			case early := <-running:
				t.Errorf("the call did not begin: %s", early.text())
			}
			server.Close()
		}
	})
}

func TestAQuietStreamIsKeptAlive(t *testing.T) {
	t.Parallel()
	for _, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy} {
		synctest.Test(t, func(t *testing.T) {
			c := bootSample(t, mcp.Options{}).raw(t, era).begin()
			caller, body := c.prepare("tools/call", `"name":"wait","arguments":{"text":"begun"}`)
			for _, open := range []func() *rawStream{c.listen, func() *rawStream { return caller.open(http.MethodPost, body) }} {
				stream, began := open(), time.Now()
				for comments := 0; comments < 2; {
					line, err := stream.lines.ReadString('\n')
					if expect.NoError(t, err); line == ":\n" {
						comments++
					}
				}
				expect.Equal(t, time.Since(began), 30*time.Second)
				expect.NoError(t, stream.Close())
			}
		})
	}
}
