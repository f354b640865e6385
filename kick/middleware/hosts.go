package middleware

import (
	"net/http"

	"github.com/labstack/echo/v4"

	"github.com/kickgo/kickgo/internal/allow"
	"github.com/kickgo/kickgo/internal/pipeline"
	"github.com/kickgo/kickgo/internal/shape"
)

func checkHosts(hosts []string) error {
	_, err := allow.ParseHosts(hosts)
	return err
}

// allowing refuses requests for other hosts.
func allowing(hosts *[]string) echo.MiddlewareFunc {
	if hosts == nil || len(*hosts) == 0 {
		return nil
	}
	allowed, _ := allow.ParseHosts(*hosts)
	return func(next echo.HandlerFunc) echo.HandlerFunc {
		return pipeline.Step(func(c echo.Context, x *pipeline.Exchange) error {
			// Fetch and stdio use localhost when they are given no host.
			if x.InProcess() && x.Client.Host == "localhost" || allowed.Has(x.Client.Scheme, x.Client.Host) {
				return next(c)
			}
			return refusal(http.StatusForbidden, "host_not_allowed", "the host %q is not served here", shape.Clip(x.Client.Host))
		})
	}
}
