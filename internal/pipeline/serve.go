package pipeline

import (
	"encoding/binary"
	"encoding/hex"
	"log/slog"
	"math/rand/v2"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/boot"
	"github.com/kickgo/kickgo/kick/problem"
)

// RequestIDHeader carries a request's id, in both directions.
const RequestIDHeader = "X-Request-Id"

// Header values that every response shares. Each is full, so adding to one copies it.
var (
	noSniff    = []string{"nosniff"}
	deny       = []string{"DENY"}
	noReferrer = []string{"no-referrer"}
	httpsOnly  = []string{"max-age=31536000"}
)

// ServeHTTP runs a request that came from outside.
func (e *Engine) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	x := &Exchange{Context: r.Context(), Client: e.Resolve(r, false)}
	x.request = *r.WithContext(x)
	e.route(x, w, false)
}

// route finds the route of x, and runs it. Whole reports that the response was not cut short.
func (e *Engine) route(x *Exchange, w http.ResponseWriter, nested bool) (whole bool) {
	c := e.echo.AcquireContext()
	c.Reset(&x.request, w)
	if x.Route = e.table.find(c, x.request.Method, x.request.URL); x.Route == nil {
		x.Route = e.miss.Load()
		c.SetPath("")
		c.SetParamNames()
	}
	h := w.Header()
	h["X-Content-Type-Options"], h["X-Frame-Options"], h["Referrer-Policy"] = noSniff, deny, noReferrer
	if x.Client.Scheme == "https" {
		h["Strict-Transport-Security"] = httpsOnly
	}
	x.identify()
	h[RequestIDHeader] = x.id[:]
	x = e.attend(x, c, nested)

	if x.broken && x.Value(http.ServerContextKey) != nil {
		panic(http.ErrAbortHandler) // the only way left to say that the response is not whole
	}
	return !x.broken
}

// run takes x through the chain of its route, and releases c.
func (e *Engine) run(x *Exchange, c echo.Context, nested bool) {
	response := c.Response()
	x.Request, x.writer, x.Header = &x.request, response.Writer, response.Header()
	x.request.Host = x.Client.Host

	var began time.Time
	logs := e.LogRequests && e.Logger.Enabled(x, slog.LevelInfo)
	if logs {
		began = time.Now()
	}
	admitted := e.admit(nested)
	defer e.release()
	var observed func(status int, whole bool)
	if x.Route != nil && x.Route.Preface != nil {
		x.Route.Preface(x)
	}
	if admitted && e.Observer != nil {
		observed = e.Observer.Request(x)
	}
	if !admitted {
		if x.Route == nil {
			x.Route = &Route{Engine: e}
		}
		x.fail(response, problem.New(http.StatusServiceUnavailable, "the app is not running"))
	} else if err := x.runChain(c); err != nil {
		response.Writer = x.writer // a panic skips the code by which middleware takes its own back out
		x.fail(response, err)
	}
	if form := c.Request().MultipartForm; form != nil {
		_ = form.RemoveAll() // net/http does this only for its own copy of the request
	}
	if logs {
		x.log(response, time.Since(began))
	}
	if observed != nil {
		observed(response.Status, !x.broken)
	}
	e.echo.ReleaseContext(c)
}

func (x *Exchange) runChain(c echo.Context) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			x.broken = c.Response().Committed
			if err = http.ErrAbortHandler; cause != http.ErrAbortHandler { //nolint:errorlint // as net/http compares it
				err = boot.Panic(cause)
			}
		}
	}()
	if err := x.enforceLimits(); err != nil {
		return err
	}
	return x.Route.chain(c)
}

// identify keeps the id that a proxy or a caller gave the request, if it is safe to log and
// to send back, and otherwise makes one unless x has inherited one.
func (x *Exchange) identify() {
	if given := x.request.Header[RequestIDHeader]; len(given) > 0 && isID(given[0]) {
		x.id[0] = given[0]
	} else if x.id[0] == "" {
		var raw [16]byte
		var text [32]byte
		binary.LittleEndian.PutUint64(raw[:8], rand.Uint64()) //nolint:gosec // an id is not a secret
		binary.LittleEndian.PutUint64(raw[8:], rand.Uint64()) //nolint:gosec // likewise
		hex.Encode(text[:], raw[:])
		x.id[0] = string(text[:])
	}
}

func isID(text string) bool {
	const longest = 128
	for _, c := range []byte(text) {
		if c <= ' ' || c > '~' || c == '"' || c == '<' || c == '>' || c == '\\' {
			return false
		}
	}
	return text != "" && len(text) <= longest
}
