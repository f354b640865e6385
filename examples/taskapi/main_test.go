package main

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var versions = []string{"2026-07-28", "2025-11-25"}

func TestTheBuiltService(t *testing.T) {
	t.Parallel()
	taskapi := build(t)
	for name, test := range map[string]func(*testing.T, program){
		"keeps its token and an MCP client's tasks across a restart": keepsTasksAndToken,
		"keeps users apart":                       keepsUsersApart,
		"prints a curl line that works":           printsAWorkingCurlLine,
		"serves stdio beside the HTTP server":     servesStdio,
		"prints URLs that answer":                 printsURLsThatAnswer,
		"reads .env":                              readsDotEnv,
		"stops on a bad token and never shows it": stopsOnABadToken,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, taskapi)
		})
	}
}

func keepsTasksAndToken(t *testing.T, taskapi program) {
	dir := t.TempDir()
	s := taskapi.serve(t, dir)
	file := filepath.Join(dir, "taskapi.db.token")
	data, err := os.ReadFile(file)
	must(t, err)
	token := bearer(strings.TrimSpace(string(data)))
	if info, _ := os.Stat(file); info.Mode().Perm() != 0o600 || len(token) < 26 || strings.Contains(s.banner, string(token)) {
		t.Errorf("the token %s has mode %v, and the banner is:\n%s", token, info.Mode(), s.banner)
	}

	for _, version := range versions {
		session := connect(t, s.transport(token), version)
		tools, err := session.ListTools(t.Context(), nil)
		if err != nil || len(tools.Tools) != 11 {
			t.Fatalf("listed %+v, %v", tools, err)
		}
		if text, isError := call(t, session, "create_task", map[string]any{"title": ""}); !isError || !strings.Contains(text, "title") {
			t.Errorf("an empty title gave %s", text)
		}
		call(t, session, "create_task", map[string]any{"title": "From " + version})
		must(t, session.Close())
	}
	check := func(s server) {
		for i, version := range versions {
			if status, body := s.do(t, token, http.MethodGet, fmt.Sprint("/api/v1/tasks/", i+1)); status != 200 || !strings.Contains(body, "From "+version) {
				t.Errorf("got %d %s", status, body)
			}
		}
		for _, path := range []string{"/api/v1/tasks", "/_mcp/messages"} {
			if status, _ := s.do(t, "", http.MethodPost, path); status != http.StatusUnauthorized {
				t.Errorf("with no token, %s answered %d", path, status)
			}
		}
	}
	check(s)
	s.stop()
	check(taskapi.serve(t, dir))
}

func keepsUsersApart(t *testing.T, taskapi program) {
	s := taskapi.serve(t, t.TempDir(), "TASKAPI_TOKENS=ada:ada-token, bob:bob-token,\r\n")
	call(t, connect(t, s.transport("ada-token"), versions[0]), "create_task", map[string]any{"title": "Private"})
	for token, want := range map[bearer]int{"ada-token": 200, "bob-token": 404} {
		if status, _ := s.do(t, token, http.MethodGet, "/api/v1/tasks/1"); status != want {
			t.Errorf("%s got %d", token, status)
		}
	}
	for _, version := range versions {
		if text, isError := call(t, connect(t, s.transport("bob-token"), version), "get_task", map[string]any{"id": 1}); !isError {
			t.Errorf("bob got %s", text)
		}
	}
}

func printsAWorkingCurlLine(t *testing.T, taskapi program) {
	if _, err := exec.LookPath("curl"); err != nil {
		t.Skip("curl is not installed")
	}
	s := taskapi.serve(t, t.TempDir(), "DATABASE_URL=ada's $tasks/t.db")
	cmd := exec.CommandContext(t.Context(), "sh", "-c", regexp.MustCompile(`curl .*`).FindString(s.banner))
	cmd.Env = []string{"PATH=" + os.Getenv("PATH")}
	if out, err := cmd.Output(); err != nil || !strings.Contains(string(out), `"id":1`) {
		t.Errorf("got %s, %v from the line in:\n%s", out, err, s.banner)
	}
}

func servesStdio(t *testing.T, taskapi program) {
	const users = "TASKAPI_TOKENS=ada:ada-token"
	dir := t.TempDir()
	s := taskapi.serve(t, dir, users)
	overHTTP := connect(t, s.transport("ada-token"), versions[0])
	for _, version := range versions {
		overStdio := connect(t, &sdk.CommandTransport{Command: taskapi.command(t, dir, users, "KICK_MCP_STDIO=1", "KICK_MCP_TOKEN=ada-token")}, version)
		call(t, overHTTP, "create_task", map[string]any{"title": "HTTP " + version})
		call(t, overStdio, "create_task", map[string]any{"title": "stdio " + version})
		for _, session := range []*sdk.ClientSession{overHTTP, overStdio} {
			if text, _ := call(t, session, "list_tasks", nil); !strings.Contains(text, "HTTP "+version) || !strings.Contains(text, "stdio "+version) {
				t.Errorf("listed %s", text)
			}
		}
		must(t, overStdio.Close()) // it ends by itself, with status 0
	}
}

func readsDotEnv(t *testing.T, taskapi program) {
	dir := t.TempDir()
	must(t, os.WriteFile(filepath.Join(dir, ".env"), []byte("TASKAPI_TOKENS_FILE=tokens\r\nTASKAPI_RATE_LIMIT=1\r\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(dir, "tokens"), []byte("ada:ada-token\n"), 0o600))
	s := taskapi.serve(t, dir)
	for _, want := range []int{http.StatusOK, http.StatusTooManyRequests} {
		if status, body := s.do(t, "ada-token", http.MethodGet, "/api/v1/tasks"); status != want {
			t.Errorf("got %d %s, want %d", status, body, want)
		}
	}
}

func printsURLsThatAnswer(t *testing.T, taskapi program) {
	s := taskapi.serve(t, t.TempDir())
	for _, path := range []string{"/docs", "/health/live", "/health/ready"} {
		if status, _ := s.do(t, "", http.MethodGet, path); status != http.StatusOK || !strings.Contains(s.banner, s.url+path) {
			t.Errorf("%s answered %d, and the banner is:\n%s", path, status, s.banner)
		}
	}
}

func stopsOnABadToken(t *testing.T, taskapi program) {
	out, err := taskapi.command(t, t.TempDir(), "TASKAPI_TOKENS=ada:a,SECRET").CombinedOutput()
	if err == nil || !strings.Contains(string(out), "TASKAPI_TOKENS entry 2") || strings.Contains(string(out), "SECRET") {
		t.Errorf("got %v: %s", err, out)
	}
}
