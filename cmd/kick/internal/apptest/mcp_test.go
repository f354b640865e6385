//go:build unix

package apptest_test

import (
	"bytes"
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"syscall"
	"testing"
)

var address = regexp.MustCompile(`http://127\.0\.0\.1:\d+`)

func TestStdoutCarriesOnlyTheProtocolAndTheExitStatusIsTheApps(t *testing.T) {
	t.Parallel()
	var out, log bytes.Buffer
	cmd := command(t, notes, "NOTES=sulky mcp")
	cmd.Stdin = strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}` + "\n")
	cmd.Stdout, cmd.Stderr = &out, &log
	if err := cmd.Run(); cmd.ProcessState.ExitCode() != 7 || !json.Valid(out.Bytes()) {
		t.Errorf("%v\n%s%s", err, &out, &log)
	}
	has(t, out.String(), `"name":"notes"`)
	has(t, log.String(), "a stray line", "store stopped")
}

func TestASignalReachesTheServedApp(t *testing.T) {
	t.Parallel()
	for signal, want := range map[syscall.Signal]int{syscall.SIGTERM: 7, syscall.SIGHUP: 129, syscall.SIGKILL: -1} {
		cmd := command(t, notes, "NOTES=sulky mcp")
		in, err := cmd.StdinPipe()
		must(t, err)
		out, err := cmd.StdoutPipe()
		must(t, err)
		r := start(t, cmd)
		_, err = in.Write([]byte("{\n")) // an answer shows that it serves
		must(t, err)
		_, err = out.Read(make([]byte, 1))
		must(t, err)
		must(t, r.Process.Signal(signal))
		log := r.rest()
		if err := r.Wait(); r.ProcessState.ExitCode() != want {
			t.Errorf("%v: %v, want %d\n%s", signal, err, want, log)
		}
	}
}

func TestACallKeepsStringsAndDigits(t *testing.T) {
	t.Parallel()
	out, log := kick(t, 0, notes, "KICK_MCP_TOKEN=secret mcp call add_note code=007 big=9007199254740993 tags=1 tags=true --json")
	has(t, out, `"structuredContent": { "big": 9007199254740993, "code": "007", "tags": [ "1", "true" ] }`)
	has(t, log, "store started", "store stopped")
}

func TestSearchModeKeepsNoToolFromTheCommands(t *testing.T) {
	t.Parallel()
	out, _ := kick(t, 0, notes, "NOTES=searching routes")
	has(t, out, "Notes.Add add_note")
	out, _ = kick(t, 0, notes, "NOTES=searching mcp list")
	has(t, out, "add_note write", "search_tools read")
	out, _ = kick(t, 0, notes, "NOTES=searching mcp check --strict")
	has(t, out, "Tools: 5,")
	out, _ = kick(t, 1, notes, "NOTES=searching,careless mcp check")
	has(t, out, "notes.put: it writes, and anyone may call it")
	out, _ = kick(t, 0, notes, "NOTES=searching mcp call add_note code=007 big=7 --token secret")
	has(t, out, `"code": "007", "big": 7`)
	_, log := kick(t, 2, notes, "NOTES=searching mcp call nothing")
	has(t, log, `there is no tool "nothing"`)
}

func TestACallSaysThatItCannotAnswerAQuestion(t *testing.T) {
	t.Parallel()
	_, log := kick(t, 1, notes, "NOTES=asking mcp call purge --token secret")
	has(t, log, "purge asks a question, which this command cannot answer")
}

func TestListCallAndCheckWorkOnAURL(t *testing.T) {
	t.Parallel()
	origin := address.FindString(start(t, command(t, notes, "dev")).until("listening"))
	url := " --url " + origin + "/_mcp/messages"
	out, _ := kick(t, 0, ".", "mcp list"+url)
	has(t, out, "add_note write")
	out, _ = kick(t, 0, ".", "mcp check --strict"+url)
	has(t, out, "Tools: 1")
	out, _ = kick(t, 0, ".", "mcp call add_note code=007 --token secret"+url)
	has(t, out, `"code": "007"`)
	out, _ = kick(t, 1, ".", "KICK_MCP_TOKEN=secret mcp call add_note code=007"+url) // that token is for the local app
	has(t, out, "401")
	_, log := kick(t, 1, ".", "mcp list --url "+origin)
	has(t, log, "answers 404", "/_mcp/messages")
}

func TestARefusalIsExplainedAndARedirectIsNotFollowed(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/moved" {
			http.Redirect(w, r, "/", http.StatusTemporaryRedirect)
			return
		}
		if r.URL.Path == "/closed" {
			w.Header().Set("Content-Type", "application/json")
			w.WriteHeader(http.StatusForbidden)
			_, _ = w.Write([]byte(`{"jsonrpc":"2.0","id":1,"error":{"code":-32000,"message":"not this host"}}`))
			return
		}
		w.WriteHeader(http.StatusUnauthorized)
	}))
	defer server.Close()
	for tail, want := range map[string]string{"": "pass a token", " --token x": "does not accept", "/moved --token x": "redirects", "/closed": "answers 403: not this host"} {
		_, log := kick(t, 1, ".", "mcp list --url "+server.URL+tail)
		has(t, log, want)
	}
}

func TestInitWritesTheProjectsFileOrPrintsAnEntry(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	kick(t, 0, dir, "mcp init --name shop -p ./cmd/api --auth")
	written := read(t, dir, ".mcp.json")
	has(t, written, `"shop": { "type": "stdio", "command": "kick", "args": [ "mcp", "--package", "./cmd/api" ], "env": { "KICK_MCP_TOKEN": "${SHOP_TOKEN}" } }`)
	out, _ := kick(t, 0, dir, "mcp init --name shop")
	has(t, out, "kept as it is")
	_, log := kick(t, 1, dir, "mcp init --name shop --auth")
	has(t, log, "--force")
	const url = " --url http://127.0.0.1:3000/mcp"
	for client, want := range map[string]string{
		"claude-desktop":    `"args": [ "mcp", "--dir", "/`,
		"cursor" + url:      `"Bearer ${env:SHOP_TOKEN}"`,
		"vscode" + url:      `"type": "promptString" } ], "servers": { "shop": { "type": "http"`,
		"zed" + url:         `"context_servers": { "shop": { "url":`,
		"claude-code" + url: `"Bearer ${SHOP_TOKEN}"`,
	} {
		out, _ := kick(t, 0, dir, "mcp init --name shop --auth --client "+client)
		if has(t, out, want); !json.Valid([]byte(out)) || read(t, dir, ".mcp.json") != written {
			t.Errorf("%s: %s", client, out)
		}
	}
}
