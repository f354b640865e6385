package deploy_test

import (
	"bytes"
	"context"
	"encoding/base64"
	"fmt"
	"log/slog"
	"mime/multipart"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"runtime"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/kickgo/kickgo/examples/taskapi/internal/tasks"
	"github.com/kickgo/kickgo/internal/testserver"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/mcp"
	"github.com/kickgo/kickgo/kick/routing"
)

func TestTheGuideShowsTheFileThatTheseTestsRun(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("nginx.conf")
	must(t, err)
	guide, err := os.ReadFile("../../../docs/deployment.md")
	must(t, err)
	if !strings.Contains(string(guide), "```nginx\n"+string(file)+"```\n") {
		t.Error("docs/deployment.md does not show nginx.conf as it is")
	}
}

func TestForgedForwardingHeadersChangeNothing(t *testing.T) {
	t.Parallel()
	if runtime.GOOS != "linux" {
		t.Skip("needs more loopback addresses than 127.0.0.1")
	}
	const limit = 6
	c := startCluster(t, testserver.Database(t), fmt.Sprint("TASKAPI_ADDRESS_RATE_LIMIT=", limit))
	// These clients have addresses of their own, since nginx's is trusted.
	from := func(name string, ip net.IP) *client {
		client := c.client(name)
		client.transport.DialContext = (&net.Dialer{LocalAddr: &net.TCPAddr{IP: ip}}).DialContext
		return client
	}
	honest, forger := from("honest", net.IP{127, 0, 0, 2}), from("forger", net.IP{127, 0, 0, 3})
	task := honest.create(fields{"title": "Tea"})

	forger.header.Set("X-Forwarded-Host", "other.test") // another tenant would not have the task
	forger.header.Set("X-Forwarded-Proto", "http")
	for i := range 2 * limit {
		forger.header.Set("X-Forwarded-For", fmt.Sprint("203.0.113.", i))
		want := http.StatusOK
		if i >= limit {
			want = http.StatusTooManyRequests
		}
		got := forger.do(http.MethodGet, pathOf(task.ID), nil)
		equal(t, got.status, want)
		mentions(t, got.header.Get("Strict-Transport-Security"), "max-age")
	}
	c.servedBy("forger", 3)
	equal(t, honest.do(http.MethodGet, pathOf(task.ID), nil).status, http.StatusOK)
}

func TestTheLargestUploadPassesAndTheAppRefusesALargerOne(t *testing.T) {
	t.Parallel()
	c := startCluster(t, testserver.Database(t))
	ada := c.client("ada")
	task := ada.create(fields{"title": "Tea"})
	content := strings.Repeat("tea\n", 1<<20/4)
	upload := func(content string) reply {
		var body bytes.Buffer
		form := multipart.NewWriter(&body)
		file, _ := form.CreateFormFile("file", "tea.txt")
		_, _ = file.Write([]byte(content))
		must(t, form.Close())
		return ada.send(http.MethodPost, pathOf(task.ID)+"/attachments", form.FormDataContentType(), body.Bytes())
	}

	added := upload(content)
	equal(t, added.status, http.StatusCreated)
	equal(t, ada.do(http.MethodGet, added.header.Get("Location"), nil).body == content, true)
	c.servedBy("ada", 3)

	_, err := c.client("tool").connect(modern, nil).call(&sdk.CallToolParams{Name: "attach_file", Arguments: fields{
		"id": task.ID, "file": base64.StdEncoding.EncodeToString([]byte(content)),
	}})
	must(t, err)

	for range 3 {
		refused := upload(strings.Repeat(content, 7))
		equal(t, refused.status, http.StatusRequestEntityTooLarge)
		equal(t, refused.header.Get("Content-Type"), "application/problem+json")
	}
}

// inFrontOf puts nginx before three servers in this process, for what taskapi cannot be made to do.
func inFrontOf(t *testing.T, handler func() http.Handler) *proxy {
	t.Helper()
	var addrs [3]string
	for i := range addrs {
		server := httptest.NewServer(handler())
		t.Cleanup(server.Close)
		addrs[i] = server.Listener.Addr().String()
	}
	return startProxy(t, addrs)
}

func TestProgressIsNotHeldBackByNginx(t *testing.T) {
	t.Parallel()
	seen := make(chan struct{})
	export := mcp.NewTool(mcp.Tool{Name: "export", Description: "End once the client has seen progress."}, func(ctx context.Context, _ routing.None) (string, error) {
		mcp.Progress(ctx, 1, 2, "")
		select {
		case <-seen:
		case <-ctx.Done():
		}
		return "done", ctx.Err()
	})
	p := inFrontOf(t, func() http.Handler {
		server := mcp.Adapter(mcp.Options{Name: "exporter", Stateless: true, RequestStateKey: bytes.Repeat([]byte("k"), 32)})
		app, err := kick.Config{Logger: slog.New(slog.DiscardHandler)}.Bootstrap(nil, server)
		must(t, err)
		t.Cleanup(func() { must(t, app.Shutdown(context.Background())) })
		must(t, server.RegisterProvider(mcp.ToolProvider{Name: "exports", Tools: []mcp.CustomTool{export}}))
		return app
	})
	for _, version := range []string{modern, legacy} {
		session := p.client(version).connect(version, &sdk.ClientOptions{
			ProgressNotificationHandler: func(context.Context, *sdk.ProgressNotificationClientRequest) { seen <- struct{}{} },
		})
		for range 3 {
			_, err := session.call(&sdk.CallToolParams{Name: "export", Meta: sdk.Meta{"progressToken": "p"}})
			must(t, err)
		}
		p.servedBy(version, 3)
	}
}

func TestNginxSendsAWriteOnlyOnceWhenItsReplicaDies(t *testing.T) {
	t.Parallel()
	var arrived atomic.Int32
	ada := inFrontOf(t, func() http.Handler {
		return http.HandlerFunc(func(http.ResponseWriter, *http.Request) {
			arrived.Add(1)
			panic(http.ErrAbortHandler)
		})
	}).client("ada")
	for method, want := range map[string]int32{http.MethodPost: 1, http.MethodPatch: 1, http.MethodGet: 3, http.MethodPut: 3, http.MethodDelete: 3} {
		equal(t, ada.do(method, tasks.Path, nil).status, http.StatusBadGateway)
		equal(t, arrived.Swap(0), want)
	}
}
