package app_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/assistant"
	"github.com/kickgo/kickgo/kick/ai"
	"github.com/kickgo/kickgo/kick/ai/aitest"
	"github.com/kickgo/kickgo/kick/di"
	"github.com/kickgo/kickgo/kick/kicktest"
)

func startAssistant(t *testing.T, model *aitest.Model) *kicktest.App {
	t.Helper()
	vars := env{"TASKAPI_TOKENS": users, "TASKAPI_AI_PROVIDER": "openai", "TASKAPI_AI_MODEL": "scripted"}
	return startWith(t, vars, di.Value[ai.Provider](model)).As("ada-token")
}

func ask(a *kicktest.App, question fields) assistant.Answer {
	return a.Post[assistant.Answer](assistant.Path, question)
}

func TestThereIsNoAssistantWithoutAProvider(t *testing.T) {
	t.Parallel()
	sqlite.start(t).Do(http.MethodPost, assistant.Path, fields{"message": "Hello"}).Problem(http.StatusNotFound)
}

func TestOneScopeRefusesAReaderOverHTTPOverMCPAndThroughTheAssistant(t *testing.T) {
	t.Parallel()
	kicktest.EachEra(t, func(t *testing.T, era kicktest.Era) {
		model := aitest.Script(aitest.Call("create_task", fields{"title": "agent"}), aitest.Echo, aitest.Call("create_task", fields{"title": "refused"}), aitest.Echo)
		ada := startAssistant(t, model)
		create(ada, fields{"title": "http"})
		ada.MCP(era).Do("create_task", fields{"title": "mcp"})
		equal(t, ask(ada, fields{"message": "Add it"}).Calls, []assistant.Call{{Tool: "create_task", OK: true}})

		reader := ada.As("ada-reads")
		overHTTP := reader.Do(http.MethodPost, "/api/v1/tasks", fields{"title": "refused"})
		equal(t, overHTTP.Problem(http.StatusForbidden).Code, "insufficient_scope")
		_, err := reader.MCP(era).SDK.CallTool(t.Context(), &sdk.CallToolParams{Name: "create_task", Arguments: fields{"title": "refused"}})
		equal(t, strings.Contains(fmt.Sprint(err), "insufficient_scope"), true)
		equal(t, ask(reader, fields{"message": "Add it"}), assistant.Answer{Text: overHTTP.Body, Calls: []assistant.Call{{Tool: "create_task"}}})

		equal(t, titles(ada, ""), "http mcp agent")
		equal(t, titles(ada.As("bob-token"), ""), "")
	})
}

func TestTheAssistantDeletesOnlyWhenAllowed(t *testing.T) {
	t.Parallel()
	remove := aitest.Call("delete_task", fields{"id": 1})
	model := aitest.Script(aitest.Together(remove, aitest.Call("delete_done_tasks", nil)), aitest.Echo, remove, aitest.Echo)
	ada := startAssistant(t, model)
	create(ada, fields{"title": "tea"})
	ada.Do(http.MethodPatch, "/api/v1/tasks/1", fields{"done": true})

	equal(t, ask(ada, fields{"message": "Tidy up", "conversation": "c"}).Calls, []assistant.Call{{Tool: "delete_task"}, {Tool: "delete_done_tasks"}})
	equal(t, titles(ada, ""), "tea")
	ask(ada, fields{"message": "Yes, do", "conversation": "c", "allow_delete": true})
	equal(t, titles(ada, ""), "")
	equal(t, model.Requests()[2].Messages[0].Text, "Tidy up")
}

func TestTheSettingsChooseTheModel(t *testing.T) {
	t.Parallel()
	for provider, want := range map[string]string{"openai": "/chat/completions Bearer key", "anthropic": "/v1/messages Bearer key"} {
		seen := make(chan string, 1)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			seen <- r.URL.Path + " " + r.Header.Get("Authorization")
			w.WriteHeader(http.StatusUnauthorized)
		}))
		t.Cleanup(server.Close)
		ada := startWith(t, env{
			"TASKAPI_TOKENS": users, "TASKAPI_AI_PROVIDER": provider, "TASKAPI_AI_MODEL": "m", "TASKAPI_AI_URL": server.URL, "TASKAPI_AI_KEY": "key",
		}).As("ada-token")
		ada.Do(http.MethodPost, assistant.Path, fields{"message": "Hello"}).Problem(http.StatusBadGateway)
		select {
		case got := <-seen:
			equal(t, got, want)
		default:
			t.Errorf("%s sent no request", provider)
		}
	}
}
