package main

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// A program is the built service.
type program string

func build(t *testing.T) program {
	t.Helper()
	path := filepath.Join(t.TempDir(), "taskapi")
	if out, err := exec.CommandContext(t.Context(), "go", "build", "-buildvcs=false", "-o", path, ".").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	return program(path)
}

// command has only the given environment, and listens on a free loopback port.
func (p program) command(t *testing.T, dir string, env ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), string(p))
	cmd.Dir, cmd.Env = dir, append([]string{"HOST=127.0.0.1", "PORT=0"}, env...)
	return cmd
}

// A server is the program, listening.
type server struct {
	url    string
	banner string // all of stderr, up to the client entry
	stop   func()
}

var clientEntry = regexp.MustCompile(`"mcpServers".*"url":"(http://[^/]+)`)

func (p program) serve(t *testing.T, dir string, env ...string) server {
	t.Helper()
	cmd := p.command(t, dir, env...)
	var stdout strings.Builder
	cmd.Stdout = &stdout
	cmd.Cancel = func() error { return nil } // stop does that, with grace
	stderr, err := cmd.StderrPipe()
	must(t, err)
	must(t, cmd.Start())

	var s server
	for lines := bufio.NewScanner(stderr); s.url == "" && lines.Scan(); {
		s.banner += lines.Text() + "\n"
		if match := clientEntry.FindStringSubmatch(lines.Text()); match != nil {
			s.url = match[1]
		}
	}
	var draining sync.WaitGroup
	draining.Go(func() { _, _ = io.Copy(t.Output(), stderr) })
	s.stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		draining.Wait()
		if _ = cmd.Wait(); !cmd.ProcessState.Success() || stdout.Len() > 0 {
			t.Errorf("it ended with %v, and %q on stdout", cmd.ProcessState, stdout.String())
		}
	})
	t.Cleanup(s.stop)
	if s.url == "" {
		t.Fatalf("it did not start:\n%s", s.banner)
	}
	return s
}

type bearer string

func (token bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	if r = r.Clone(r.Context()); token != "" {
		r.Header.Set("Authorization", "Bearer "+string(token))
	}
	return http.DefaultTransport.RoundTrip(r)
}

func (s server) do(t *testing.T, token bearer, method, path string) (status int, body string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, s.url+path, nil)
	must(t, err)
	res, err := token.RoundTrip(r)
	must(t, err)
	defer res.Body.Close()
	data, err := io.ReadAll(res.Body)
	must(t, err)
	return res.StatusCode, string(data)
}

func (s server) transport(token bearer) sdk.Transport {
	return &sdk.StreamableClientTransport{Endpoint: s.url + "/_mcp/messages", HTTPClient: &http.Client{Transport: token}}
}

func connect(t *testing.T, transport sdk.Transport, version string) *sdk.ClientSession {
	t.Helper()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil).Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: version})
	must(t, err)
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != version {
		t.Fatalf("asked for protocol %s and got %s", version, got)
	}
	return session
}

func call(t *testing.T, session *sdk.ClientSession, tool string, arguments map[string]any) (text string, isError bool) {
	t.Helper()
	result, err := session.CallTool(t.Context(), &sdk.CallToolParams{Name: tool, Arguments: arguments})
	must(t, err)
	return result.Content[0].(*sdk.TextContent).Text, result.IsError
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
