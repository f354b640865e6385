package mcp_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestStdioRefusesRequestsPastItsLimitUntilOneEnds(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := newSample(mcp.Options{})
		provideTools(t, app.server, mcp.NewTool(toolNamed("hold"), func(ctx context.Context, _ routing.None) (string, error) {
			<-ctx.Done()
			return "", ctx.Err()
		}))
		p := app.boot(t, kick.Config{}).pipe(t, kicktest.Modern, "")
		for id := range 1002 {
			fmt.Fprintln(p.in, rawRequest(kicktest.Modern, id, "tools/call", `"name":"hold"`))
		}
		time.Sleep(time.Minute)
		_, said := p.exchange(cancelNotice)
		expect.Contains(t, said, `"id":1000,`, `"id":1001,`)
		expect.Equal(t, strings.Count(said, "1000 requests are running"), 2)

		_, said = p.exchange(rawRequest(kicktest.Modern, 2000, "tools/call", `"name":"whoami"`))
		expect.Contains(t, said, `"result"`)
	})
}

func TestStdioSlowsALongPipelineDownAndRefusesNoneOfIt(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		app := newSample(mcp.Options{})
		provideTools(t, app.server, mcp.NewTool(toolNamed("work"), func(context.Context, routing.None) (string, error) {
			time.Sleep(time.Second)
			return "worked", nil
		}))
		p := app.boot(t, kick.Config{}).pipe(t, kicktest.Modern, "")
		const calls = 2500
		for id := range calls {
			fmt.Fprintln(p.in, rawRequest(kicktest.Modern, id, "tools/call", `"name":"work"`))
		}
		time.Sleep(time.Minute)
		expect.Equal(t, strings.Count(p.out.String(), `"text":"worked"`), calls)
	})
}
