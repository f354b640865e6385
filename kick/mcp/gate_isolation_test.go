package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/auth"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestFiftyCallersOnSeveralHostsNeverSeeEachOther(t *testing.T) {
	t.Parallel()
	const callers, hosts, rounds = 50, 5, 3
	// Subjects repeat from host to host, so that neither alone tells callers apart.
	nameOf := func(host, subject string) string { return subject + "." + host }
	verifier := auth.NewVerifier(func(_ context.Context, token string, r mcp.RequestInfo) (*mcp.Principal, error) {
		if subject, ok := strings.CutSuffix(token, "."+r.Host); ok {
			return &mcp.Principal{Subject: subject}, nil
		}
		return nil, nil
	})
	who := func(ctx context.Context) string {
		call, _ := mcp.CallFrom(ctx)
		return strings.Join([]string{nameOf(routing.ClientOf(ctx).Host, auth.Caller.Get(ctx).Subject), nameOf(call.Host, call.Principal.Subject), call.Headers.Get("Authorization")}, " ")
	}
	var together sync.WaitGroup
	together.Add(callers)
	answer := func(ctx context.Context, in textBody) (string, error) {
		switch in.Text {
		case "meet": // holds every caller inside a handler at once
			together.Done()
			together.Wait()
		case "ask": // goes through go-sdk in a session
			reply, err := mcp.Elicit[textBody](ctx, "who", who(ctx))
			return reply.Text, err
		}
		return who(ctx) + " " + in.Text, nil
	}

	server := mcp.Adapter(mcp.Options{Name: "tenants", Auth: &mcp.Auth{}, ToolFilter: func(tool mcp.ToolSummary, call mcp.Call) bool {
		return tool.Name == nameOf(call.Host, call.Principal.Subject)
	}})
	app := kicktest.NewWith(t, kick.Config{Logger: slog.New(slog.DiscardHandler)}, []kick.Module{guardedBy(verifier)}, server)
	var names []string
	var tools []mcp.CustomTool
	for i := range callers {
		names = append(names, nameOf(fmt.Sprintf("h%d.test", i%hosts), fmt.Sprint("u", i/hosts)))
		tools = append(tools, mcp.NewTool(mcp.Tool{Name: names[i], Description: "One caller's."}, answer))
	}
	expect.NoError(t, server.RegisterProvider(mcp.ToolProvider{Name: "own", Tools: tools}))
	expect.NoError(t, server.RegisterResourceProvider(mcp.ResourceProvider{Name: "own", Resources: []mcp.CustomResource{
		mcp.NewResource(mcp.Resource{URI: "who://me"}, func(ctx context.Context, _ routing.None) (string, error) { return who(ctx), nil }),
	}}))

	var all sync.WaitGroup
	var sessions []*sdk.ClientSession
	for i, name := range names {
		_, host, _ := strings.Cut(name, ".")
		echo := kicktest.Answering(func(question string) (any, error) { return textBody{question + " " + name}, nil })
		sessions = append(sessions, app.WithHost(host).As(name).MCP([]kicktest.Era{kicktest.Modern, kicktest.Legacy}[i%2], echo).SDK)
	}
	for i, name := range names {
		all.Go(func() {
			s, ctx, me := sessions[i], t.Context(), name+" "+name+" Bearer "+name
			call := func(text, want string) {
				result, err := s.CallTool(ctx, &sdk.CallToolParams{Name: name, Arguments: textBody{text}})
				if err != nil || result.Content[0].(*sdk.TextContent).Text != me+" "+want {
					got, _ := json.Marshal(result)
					t.Errorf("%s got %.300s, %v", name, got, err)
				}
			}
			call("meet", "meet")
			for round := range rounds {
				long := strings.Repeat(name, 1+(i*37+round*101)%300)
				call(long, long)
				call("ask", name)
				if list, err := s.ListTools(ctx, nil); err != nil || !slices.EqualFunc(list.Tools, []string{name}, func(tool *sdk.Tool, name string) bool { return tool.Name == name }) {
					t.Errorf("%s listed %v, %v", name, list, err)
				}
				if read, err := s.ReadResource(ctx, &sdk.ReadResourceParams{URI: "who://me"}); err != nil || read.Contents[0].Text != me {
					t.Errorf("%s read %v, %v", name, read, err)
				}
				other := names[(i+[]int{1, hosts, hosts + 1}[round])%callers]
				if _, err := s.CallTool(ctx, &sdk.CallToolParams{Name: other}); err == nil || !strings.Contains(err.Error(), "unknown tool") {
					t.Errorf("%s called %s: %v", name, other, err)
				}
			}
		})
	}
	all.Wait()
}
