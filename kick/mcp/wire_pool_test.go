package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

// TestToolInputOutlivesItsRequest holds this for a typed route's input. Here it is for echo's
// contexts, the message and the buffer of the answer: each call has its own name, id and token.
func TestAHandlerThatOutlivesItsCallTouchesNoOther(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		synctest.Test(t, func(t *testing.T) {
			const stalled = 20
			var wake [stalled]chan struct{}
			var late sync.WaitGroup
			var routes table
			handler := func(n int, word string) echo.HandlerFunc {
				return func(c echo.Context) error {
					ctx := c.Request().Context()
					if c.Set("word", word); n < stalled {
						defer late.Done()
						<-wake[n]
					} else { // one that has timed out goes on in the middle of this call
						close(wake[n-stalled])
						synctest.Wait()
					}
					call, _ := mcp.CallFrom(ctx)
					expect.Equal(t, [4]any{c.Param("word"), c.Get("word"), c.Path(), call.Tool}, [4]any{word, word, "/api/v1/" + word + "/:word", word})
					mcp.Progress(context.WithoutCancel(ctx), 1, 1, word)
					return c.String(http.StatusOK, word)
				}
			}
			for n := range 2 * stalled {
				word := fmt.Sprintf("w%03d", n)
				routes = append(routes, routing.Handle(http.MethodGet, "/"+word+"/:word", handler(n, word), toolNamed(word)))
			}
			for n := range wake {
				wake[n] = make(chan struct{})
			}
			late.Add(stalled)
			module := kick.Module{Name: "raw", Controllers: []kick.Mount{kick.Controller("/", func() table { return routes })}}
			client := bootSample(t, mcp.Options{ToolTimeout: time.Second}, module).raw(t, era).begin()

			for n := range 2 * stalled {
				word := fmt.Sprintf("w%03d", n)
				meta := fmt.Sprintf(`"progressToken":%q`, word)
				if era == kicktest.Modern {
					meta += "," + modernMeta
				}
				answer := client.with("Mcp-Method", "tools/call").with("Mcp-Name", word).post(fmt.Sprintf(
					`{"jsonrpc":"2.0","id":%q,"method":"tools/call","params":{"name":%[1]q,"arguments":{"word":%[1]q},"_meta":{%s}}}`, word, meta))
				if answer.is(http.StatusOK, `"id":"`+word); n < stalled {
					expect.Contains(t, answer.text(), "timeout")
					continue
				}
				expect.Equal(t, len(answer.messages), 2)
				expect.Contains(t, answer.text(), `"progressToken":"`+word, `"message":"`+word, `"text":"`+word+`"`)
				expect.Lacks(t, answer.text(), fmt.Sprintf("w%03d", n-stalled))
			}
			late.Wait()
		})
	})
}
