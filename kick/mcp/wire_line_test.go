package mcp_test

import (
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/kickgo/kickgo/internal/expect"
	"github.com/kickgo/kickgo/internal/testapp"
	"github.com/kickgo/kickgo/kick"
	"github.com/kickgo/kickgo/kick/kicktest"
	"github.com/kickgo/kickgo/kick/mcp"
)

// requestIDPattern matches the id that a failure quotes, which no header can fix over stdio.
var requestIDPattern = regexp.MustCompile(`[0-9a-f]{32}`)

// A stdioPipe is a stdio client in a synctest bubble, where silence can be told from slowness.
type stdioPipe struct {
	in    io.Writer
	out   testapp.Log
	heard int
}

func (a *sampleApp) pipe(t *testing.T, era kicktest.Era, token string) *stdioPipe {
	t.Helper()
	in, w := io.Pipe()
	p := &stdioPipe{in: w}
	transport := mcp.StdioOver(a.server, in, &p.out, token)
	go func() { _ = transport.Serve(t.Context()) }()
	t.Cleanup(func() { _, _ = w.Close(), transport.Close() })
	if era == kicktest.Modern {
		p.exchange(rawRequest(era, 0, "server/discover", ""))
	} else {
		p.exchange(initializeRequest(era))
		p.exchange(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
	}
	return p
}

// exchange sends a line, answers any question, and returns all that the server says.
func (p *stdioPipe) exchange(line string) (canonical, raw string) {
	say := func(line string) { fmt.Fprintln(p.in, line) }
	say(line)
	for {
		synctest.Wait()
		said := p.out.String()[p.heard:]
		if said == "" {
			return canonical, raw
		}
		p.heard, raw = p.heard+len(said), raw+said
		for text := range strings.Lines(said) {
			canonical += canonicalForm(text, say) + "\n"
		}
	}
}

func TestTheDirectPathAndGoSDKGiveTheSameAnswersOverStdio(t *testing.T) {
	t.Parallel()
	const requests = 1000
	const marked = `"id":"\u0061"` // only the direct path sends an id back as it was spelt
	for i, era := range []kicktest.Era{kicktest.Modern, kicktest.Legacy, "2025-03-26"} {
		t.Run(string(era), func(t *testing.T) {
			t.Parallel()
			synctest.Test(t, func(t *testing.T) {
				apps := bootTwins(t, false)
				var pipes [2][2]*stdioPipe
				for path, app := range apps {
					app.boot(t, kick.Config{NoRequestLog: true})
					pipes[path] = [2]*stdioPipe{app.pipe(t, era, "ada"), app.pipe(t, era, "bob")}
				}
				direct := methodTally{}
				for n := range requests {
					random, changes := rand.New(rand.NewPCG(uint64(i), uint64(n))), n%4 //nolint:gosec // neither is negative
					_, line := generateRequest(random, apps[0].raw(t, era), changes)
					if changes == 0 {
						_, rest, _ := strings.Cut(line, ",")
						line = "{" + marked + "," + rest
					}
					caller, seed, first := random.IntN(2), random.Uint64(), line
					converse := func(p *stdioPipe) (canonical, raw string) {
						question, raw := p.exchange(first)
						answer, asked := generateAnswer(rand.New(rand.NewPCG(seed, 0)), first, raw, changes)
						if !asked {
							return question, raw
						}
						canonical, raw = p.exchange(answer)
						line = answer
						return question + canonical, raw
					}
					got, raw := converse(pipes[0][caller])
					want, rawOfSDK := converse(pipes[1][caller])
					if requestIDPattern.ReplaceAllString(got, "") != requestIDPattern.ReplaceAllString(want, "") || apps[0].effects.Load() != apps[1].effects.Load() {
						t.Fatalf("request %d: %s\n\ndirect: %s\ngo-sdk: %s", n, line, got, want)
					}
					if changes == 0 && strings.Contains(raw, `"result":`) && !strings.Contains(raw, "elicitation/create") && !strings.Contains(line, "server/discover") {
						if direct.add(line); !strings.Contains(raw, marked) || strings.Contains(rawOfSDK, marked) {
							t.Fatalf("a clean request took the wrong path: %s\n\ndirect: %s\ngo-sdk: %s", line, raw, rawOfSDK)
						}
					}
				}
				direct.hasEveryMethod(t, era, "answer")
			})
		})
	}
}

func TestTheDirectPathRefusesWhatGoSDKCannotRead(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		for _, app := range bootTwins(t, false) {
			p := app.boot(t, kick.Config{}).pipe(t, kicktest.Legacy, "ada")
			for _, odd := range []string{"1e999", "-1E+309", "[2" + strings.Repeat("0", 308) + "]", strings.Repeat("[", 1001) + strings.Repeat("]", 1001)} {
				got, _ := p.exchange(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"echo","_meta":{"other":` + odd + `}}}`)
				expect.Contains(t, got, `"error":`)
			}
		}
	})
}

// A brittleLog panics at the log line of one route, which is written outside its chain.
type brittleLog struct{ *testapp.Log }

func (l brittleLog) Write(p []byte) (int, error) {
	if strings.Contains(string(p), "/echo") {
		panic("the log is full")
	}
	return l.Log.Write(p)
}

func TestStdioSurvivesAPanicOutsideTheRoute(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		for _, app := range bootTwins(t, false) {
			app.App = kicktest.NewWith(t, kick.Config{Logger: slog.New(slog.NewTextHandler(brittleLog{&app.log}, nil))}, app.modules(), app.server)
			p := app.pipe(t, kicktest.Modern, "ada")
			got, _ := p.exchange(rawRequest(kicktest.Modern, 1, "tools/call", `"name":"echo"`))
			expect.Equal(t, got, `{"error":{"code":-32603,"message":"internal error"},"id":1,"jsonrpc":"2.0"}`+"\n")
			expect.Contains(t, app.log.String(), "the log is full")
			got, _ = p.exchange(rawRequest(kicktest.Modern, 1, "tools/call", `"name":"pay"`))
			expect.Contains(t, got, "paid")
		}
	})
}
